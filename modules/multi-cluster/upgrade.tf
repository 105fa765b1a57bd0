# As in the root module: in the plan that runs a cluster's deployment, its
# extension is given the version that Azure still holds, and so shows no change.

locals {
  # The upgrade of each cluster whose ring is in upgrades.
  listed = {
    for key, ring in local.ring_of : key => var.upgrades[ring]
    if nonsensitive(length(var.upgrades) == 0 ? false : contains(keys(var.upgrades), ring))
  }

  # A cluster that joined while this upgrade was listed is installed at the new release, and needs none.
  upgrade_of = {
    for key, upgrade in local.listed : key => upgrade
    if nonsensitive(var.adopting) || can([index([false], try(local.records[key].triggers_replace.upgrade, "") == local.joining[key].upgrade), true][1])
  }

  stray_from_versions = nonsensitive(flatten([
    for ring, upgrade in var.upgrades : [for key in keys(upgrade.from_versions) : key if try(local.ring_of[key] != ring, true)]
  ]))

  upgrading = { for key, _ in local.installs : key => can(module.upgrade.from_versions[key]) }

  planned = { for key, install in local.installs : key => merge(install, { version = local.upgrading[key] ? module.upgrade.from_versions[key] : install.version }) }
}

module "upgrade" {
  source = "../internal/upgrade"

  name            = var.name
  extension_type  = var.extension_type
  namespaces      = var.namespaces
  usual_namespace = module.catalog.usual_namespace
  plan            = var.plan
  timeout         = one(var.timeouts[*].update)

  protected_settings = { for key, _ in local.upgrade_of : key => merge(var.configuration_protected_settings, try(var.cluster_protected_settings[key], {})) }

  extensions = {
    for key, upgrade in local.upgrade_of : key => {
      cluster  = local.parts[key]
      upgrade  = merge(upgrade, { from_version = lookup(upgrade.from_versions, key, upgrade.from_version) })
      version  = local.installs[key].version
      train    = local.installs[key].train
      settings = local.installs[key].settings
    }
  }

  # Nothing is sent if these fail.
  depends_on = [terraform_data.reinstall]
}
