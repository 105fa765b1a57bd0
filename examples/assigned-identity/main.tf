variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "storage_account_id" {
  description = "Resource ID of a storage account that has a container named aks-backup."
  type        = string
}

data "azurerm_client_config" "this" {}

locals {
  account = provider::azurerm::parse_resource_id(var.storage_account_id)
}

module "backup" {
  source = "../.."

  name           = "azure-aks-backup"
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.DataProtection.Kubernetes"

  configuration_settings = {
    "configuration.backupStorageLocation.bucket"                   = "aks-backup"
    "configuration.backupStorageLocation.config.storageAccount"    = local.account.resource_name
    "configuration.backupStorageLocation.config.resourceGroup"     = local.account.resource_group_name
    "configuration.backupStorageLocation.config.subscriptionId"    = local.account.subscription_id
    "configuration.backupStorageLocation.config.storageAccountURI" = "https://${local.account.resource_name}.blob.core.windows.net/"
    "configuration.backupStorageLocation.config.useAAD"            = true
    "credentials.tenantId"                                         = data.azurerm_client_config.this.tenant_id
  }
}

resource "azurerm_role_assignment" "storage" {
  scope                = var.storage_account_id
  role_definition_name = "Storage Blob Data Contributor"
  principal_id         = module.backup.aks_assigned_identity_principal_id
  principal_type       = "ServicePrincipal"
}

output "principal_id" {
  description = "The identity that was granted the role."
  value       = azurerm_role_assignment.storage.principal_id
}
