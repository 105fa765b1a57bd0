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
  release_trains   = [for install in local.installs : install.pin == null ? install.train : null]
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

module "after_apply" {
  source = "../internal/after-apply"

  name           = var.name
  clusters       = keys(var.clusters)
  checks         = var.checks
  protected_keys = local.protected_keys

  # A deployment may remove such a key, which only the next refresh shows.
  kept_keys = {
    for key, extension in local.held :
    key => nonsensitive(setsubtract(keys(coalesce(extension.configuration_settings, {})), keys(local.installs[key].settings)))
    if !can([module.upgrade.versions[key], true][1])
  }
}
