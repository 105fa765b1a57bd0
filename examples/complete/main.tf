resource "azurerm_resource_group" "this" {
  name     = var.name
  location = var.location
  tags     = var.tags
}

module "flux" {
  source = "../.."

  name           = "flux"
  cluster_id     = azurerm_kubernetes_cluster.this.id
  extension_type = "Microsoft.Flux"
  release        = { extension_version = var.flux_version }
  upgrade        = { resend = var.flux_resend }

  configuration_settings           = var.flux_settings
  configuration_protected_settings = var.flux_protected_settings

  # Flux's pods do not tolerate the system pool's taint.
  depends_on = [azurerm_kubernetes_cluster_node_pool.user]
}

resource "azurerm_kubernetes_cluster_deployment_safeguard" "this" {
  kubernetes_cluster_id = azurerm_kubernetes_cluster.this.id
  level                 = "Enforce"
  excluded_namespaces   = [module.flux.installs_into_namespace]
}

output "posture" {
  description = "What a reviewer wants to know about the extension."
  value = {
    id                      = module.flux.id
    current_version         = module.flux.current_version
    auto_upgrade            = module.flux.auto_upgrade_minor_version_effective
    release_train           = module.flux.release_train_effective
    namespace               = module.flux.installs_into_namespace
    principal_id            = module.flux.aks_assigned_identity_principal_id
    protected_setting_count = module.flux.protected_setting_count
    unmanaged_setting_keys  = module.flux.unmanaged_setting_keys
    findings                = module.flux.findings
  }
}
