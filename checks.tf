# Finds what is wrong with the call, before the apply and after it.

module "catalog" {
  source = "./modules/catalog"

  name             = var.name
  extension_type   = var.extension_type
  namespaces       = local.namespaces
  marketplace_plan = var.plan != null
  release_trains   = [local.pin == null ? local.train : null]
  settings         = { this = local.settings }
  protected_keys   = { this = keys(var.configuration_protected_settings) }
  ignore           = try(var.checks.ignore, null)
}

module "report" {
  source = "./modules/internal/report"

  name     = var.name
  clusters = [local.id_parts[8]]
  checks   = var.checks
  findings = module.catalog.findings
}

# The rest is known only once an apply has sent something.

locals {
  held_settings = nonsensitive(coalesce(azurerm_kubernetes_cluster_extension.this.configuration_settings, {}))

  # Public keys that Azure holds and the call does not.
  kept = { for key, value in local.held_settings : key => value if !local.is_in_call[key] && !local.was_removed[key] }
}

module "report_after_apply" {
  source = "./modules/internal/report"

  name     = var.name
  clusters = [local.id_parts[8]]
  checks   = var.checks

  kept = {
    for label in length(local.kept) > 0 ? [""] : [] : label => {
      keys      = keys(local.kept)
      inert     = concat(try(module.catalog.inert_keys.this, []), [for key, value in local.kept : key if nonsensitive(value == "moved")])
      protected = keys(var.configuration_protected_settings)
    }
  }
}

# Terraform reads this at apply, so that it is unknown at plan, exactly when the plan changes the extension. It calls no API.
# A condition here would also defer it for a change of any record. Dapr and Backup see it through unmanaged_setting_keys.
data "azurerm_client_config" "after_apply" {
  depends_on = [azurerm_kubernetes_cluster_extension.this]
}

resource "terraform_data" "after_apply" {
  lifecycle {
    precondition {
      condition     = module.report_after_apply.verdict.passed
      error_message = module.report_after_apply.verdict.message
    }
  }
}
