module "catalog" {
  source = "./modules/catalog"

  name             = var.name
  extension_type   = var.extension_type
  namespaces       = var.namespaces
  marketplace_plan = var.plan != null
  settings         = { this = var.configuration_settings }
  protected_keys   = { this = keys(var.configuration_protected_settings) }
  ignore           = var.checks.ignore
}

locals {
  check_level   = lower(var.checks.level)
  findings_text = join("\n", [for finding in module.catalog.findings : "[${finding.rule}] ${finding.message}"])

  # A protected key stays unnamed even if Azure also holds it as a public one.
  unmanaged_setting_keys = nonsensitive(sort(setsubtract(
    keys(coalesce(azurerm_kubernetes_cluster_extension.this.configuration_settings, {})),
    concat(keys(var.configuration_settings), keys(var.configuration_protected_settings)),
  )))

  unmanaged_text = contains(var.checks.ignore, "unmanaged_setting") ? "" : join(", ", setsubtract(local.unmanaged_setting_keys, var.checks.ignore))
  unmanaged_message = join(" ", [
    "[unmanaged_setting] Azure holds public settings that the call does not: ${local.unmanaged_text}.",
    "Azure keeps a key that is left out, so every plan will show an update. Add each key to configuration_settings with the value that you want.",
  ])
}

# Terraform does not evaluate an output again at apply if it was known at plan,
# and only after the apply does the state show what Azure kept. This record's id
# is unknown exactly when settings are about to be sent.
resource "terraform_data" "settings_sent" {
  lifecycle {
    replace_triggered_by = [azurerm_kubernetes_cluster_extension.this]
  }
}

# A check warns about a condition that is unknown at plan. Each can() below is
# false only for text that is known and not empty.
check "findings" {
  assert {
    condition     = local.check_level != "warn" || can([regex("^$", local.findings_text), true][1])
    error_message = local.findings_text
  }

  assert {
    condition     = local.check_level != "warn" || can([regex("^$", local.unmanaged_text), true][1])
    error_message = local.unmanaged_message
  }
}
