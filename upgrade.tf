# The provider can change a release only by reinstalling, so a deployment asks
# Azure to do it in place. In the plan that runs the deployment, the extension is
# given the version that Azure still holds, and so shows no change. If Azure holds
# another, the provider plans a reinstall, which main.tf refuses.

locals {
  has_upgrade = nonsensitive(var.upgrade != null)
  upgrading   = can(module.upgrade[0].from_versions.this)

  version_in_azure = local.upgrading ? module.upgrade[0].from_versions.this : var.release.extension_version
}

module "upgrade" {
  source = "./modules/internal/upgrade"
  count  = local.has_upgrade ? 1 : 0

  name            = var.name
  extension_type  = var.extension_type
  namespaces      = var.namespaces
  usual_namespace = module.catalog.usual_namespace
  plan            = var.plan
  timeout         = one(var.timeouts[*].update)

  protected_settings = { this = var.configuration_protected_settings }

  extensions = {
    this = {
      cluster  = local.cluster
      upgrade  = var.upgrade
      version  = var.release.extension_version
      train    = local.train
      settings = local.settings
    }
  }

  # Nothing is sent if a finding is an error.
  depends_on = [module.report]
}

moved {
  from = module.upgrade
  to   = module.upgrade[0]
}
