locals {
  unknown_rings = nonsensitive(setunion(
    setsubtract(compact([for cluster in var.clusters : cluster.ring]), keys(var.rings)),
    setsubtract(setunion(var.reinstall_approved_rings, keys(var.upgrades)), concat(keys(var.rings), ["default"])),
  ))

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
  release_trains   = [for install in local.installs : install.version == null ? install.train : null]
  settings         = { for key, install in local.installs : key => install.settings }
  protected_keys   = { for key, names in local.protected_keys : key => names if length(names) > 0 }
  ignore           = var.checks.ignore
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = keys(var.clusters)
  checks   = var.checks
  findings = module.catalog.findings
}

# The rest is known only once an apply has sent something.

module "rotation" {
  source = "../internal/rotation"

  has_secrets  = can([concat(keys(var.configuration_protected_settings), keys(var.cluster_protected_settings))[0], true][1])
  secrets      = jsonencode([var.configuration_protected_settings, var.cluster_protected_settings])
  resource_ids = [for extension in local.in_state : extension.id]
  installed_at = [terraform_data.reinstall.triggers_replace]

  # Nothing is attempted if these fail.
  depends_on = [module.report, module.upgrade]
}

module "after_apply" {
  source = "../internal/after-apply"

  name           = var.name
  clusters       = keys(var.clusters)
  checks         = var.checks
  findings       = module.rotation.findings
  protected_keys = local.protected_keys

  kept_keys = {
    for key, extension in local.in_state :
    key => nonsensitive(setsubtract(keys(coalesce(extension.configuration_settings, {})), keys(local.installs[key].settings)))
  }
}

moved {
  from = module.report_after_apply
  to   = module.after_apply.module.report
}
