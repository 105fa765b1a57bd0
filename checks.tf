module "catalog" {
  source = "./modules/catalog"

  name             = var.name
  extension_type   = var.extension_type
  namespaces       = var.namespaces
  marketplace_plan = var.plan != null
  release_trains   = [local.pin == null ? local.train : null]
  settings         = { this = local.settings }
  protected_keys   = { this = keys(var.configuration_protected_settings) }
  ignore           = var.checks.ignore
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
  # Public keys that Azure holds and the call does not. A deployment may remove them, which only the next refresh shows.
  kept_keys = nonsensitive(setsubtract(keys(local.sends ? {} : coalesce(azurerm_kubernetes_cluster_extension.this.configuration_settings, {})), keys(local.settings)))
}

module "after_apply" {
  source = "./modules/internal/after-apply"

  name           = var.name
  clusters       = [local.id_parts[8]]
  checks         = var.checks
  kept_keys      = { "" = local.kept_keys }
  protected_keys = { "" = keys(var.configuration_protected_settings) }
}

# Terraform does not evaluate an output again at apply if it was known at plan,
# and only the apply shows what Azure kept. This is read at apply, and so is
# unknown at plan, whenever the extension changes. It calls no API. Dapr's guard relies on it too.
data "azurerm_client_config" "after_apply" {
  depends_on = [azurerm_kubernetes_cluster_extension.this]
}
