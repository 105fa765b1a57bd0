locals {
  unknown_rings = setunion(
    setsubtract(compact([for cluster in var.clusters : cluster.ring]), keys(var.rings)),
    setsubtract(var.reinstall_approved_rings, concat(keys(var.rings), ["default"])),
  )

  protected_keys = {
    for key, _ in var.clusters : key => nonsensitive(concat(keys(var.configuration_protected_settings), try(keys(var.cluster_protected_settings[key]), [])))
  }
}

module "catalog" {
  source = "../catalog"

  name             = var.name
  extension_type   = var.extension_type
  namespaces       = var.namespaces
  marketplace_plan = var.plan != null
  settings         = { for key, install in local.installs : key => install.settings }
  protected_keys   = { for key, names in local.protected_keys : key => names if length(names) > 0 }
  ignore           = var.checks.ignore
}

locals {
  check_level   = lower(var.checks.level)
  findings_text = join("\n", [for finding in module.catalog.findings : "[${finding.rule}] ${finding.message}"])

  unmanaged = {
    for key, extension in azurerm_kubernetes_cluster_extension.this : key => nonsensitive(setsubtract(
      keys(coalesce(extension.configuration_settings, {})),
      concat(keys(local.installs[key].settings), local.protected_keys[key], var.checks.ignore),
    )) if !contains(var.checks.ignore, "unmanaged_setting")
  }

  unmanaged_text    = join("; ", [for key, names in local.unmanaged : "${key}: ${join(", ", names)}" if length(names) > 0])
  unmanaged_message = "[unmanaged_setting] Azure holds public settings that the call does not (${local.unmanaged_text}). Azure keeps a key that is left out, so every plan will show an update. Add each key to the settings with the value that you want."

  # Without this, ignore_changes would hide a wrong import or a change made in Azure.
  mismatches = [
    for key, extension in azurerm_kubernetes_cluster_extension.this :
    "${key}: type ${extension.extension_type}, train ${local.installs[key].version == null ? extension.release_train : "(pinned)"}"
    if lower("${extension.extension_type} ${local.installs[key].version == null ? extension.release_train : "stable"}") != local.caseless[key]
  ]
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
