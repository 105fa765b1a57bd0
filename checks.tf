module "catalog" {
  source = "./modules/catalog"

  name             = var.name
  extension_type   = var.extension_type
  namespaces       = var.namespaces
  marketplace_plan = var.plan != null
  release_trains   = [local.pinned ? null : local.train]
  settings         = { this = local.settings }
  protected_keys   = { this = keys(var.configuration_protected_settings) }
  ignore           = var.checks.ignore
}

module "report" {
  source = "./modules/internal/report"

  name     = var.name
  clusters = [local.cluster.name]
  checks   = var.checks
  findings = module.catalog.findings
}

# The rest is known only once an apply has sent something.

module "rotation" {
  source = "./modules/internal/rotation"

  has_secrets  = can([keys(var.configuration_protected_settings)[0], true][1])
  secrets      = jsonencode(var.configuration_protected_settings)
  resource_ids = [azurerm_kubernetes_cluster_extension.this.id]
  installed_at = [terraform_data.reinstall.triggers_replace]

  # Nothing is attempted if these fail.
  depends_on = [module.report, module.upgrade]
}

locals {
  # Public keys that Azure holds and the call does not.
  kept_keys = nonsensitive(setsubtract(keys(coalesce(azurerm_kubernetes_cluster_extension.this.configuration_settings, {})), keys(local.settings)))
}

module "after_apply" {
  source = "./modules/internal/after-apply"

  name           = var.name
  clusters       = [local.cluster.name]
  checks         = var.checks
  findings       = module.rotation.findings
  kept_keys      = { "" = local.kept_keys }
  protected_keys = { "" = keys(var.configuration_protected_settings) }
}

moved {
  from = module.report_after_apply
  to   = module.after_apply.module.report
}

# Terraform does not evaluate an output again at apply if it was known at plan,
# and only the apply shows what Azure kept. This is read at apply, and so is
# unknown at plan, whenever the extension changes. It calls no API. Dapr's guard relies on it too.
data "azurerm_client_config" "after_apply" {
  depends_on = [azurerm_kubernetes_cluster_extension.this]
}
