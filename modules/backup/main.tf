# Installs the extension, with the settings that the Azure CLI would derive.

data "azurerm_client_config" "this" {}

# A caller's depends_on puts the data source off, and the provider takes a map with one unknown value for a wholly unknown one.
# So the tenant is remembered.
resource "terraform_data" "tenant" {
  count = local.names_tenant ? 0 : 1

  input            = data.azurerm_client_config.this.tenant_id
  triggers_replace = lower(local.vault[2])

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # The short keys in Microsoft's examples are aliases that only the Azure CLI knows.
  derived = {
    "configuration.backupStorageLocation.bucket"                = local.storage_container
    "configuration.backupStorageLocation.config.storageAccount" = local.storage_account
    "configuration.backupStorageLocation.config.resourceGroup"  = local.storage[4]
    "configuration.backupStorageLocation.config.subscriptionId" = local.storage[2]
    "configuration.backupStorageLocation.config.storageAccountURI" = coalesce(
      var.storage_blob_endpoint,
      "https://${local.storage_account}.blob.core.windows.net/",
    )
    "configuration.backupStorageLocation.config.useAAD" = "true"
    "credentials.tenantId" = (
      local.names_tenant
      ? lower(var.vault.tenant_id)
      : try(terraform_data.tenant[0].input, data.azurerm_client_config.this.tenant_id)
    )
  }

  # A key that the caller gives in either map is not derived.
  settings = merge(
    { for key, value in local.derived : key => value if !nonsensitive(contains(keys(var.configuration_protected_settings), key)) },
    var.configuration_settings,
  )
}

module "extension" {
  source = "../.."

  name           = var.name
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.DataProtection.Kubernetes"
  release        = var.release
  upgrade        = var.upgrade
  namespaces     = { release_namespace = "dataprotection-microsoft" }

  configuration_settings           = local.settings
  configuration_protected_settings = var.configuration_protected_settings

  timeouts            = var.timeouts
  deployments_enabled = var.deployments_enabled
  prevent_replacement = var.prevent_replacement
  adopting            = var.adopting
  checks              = [var.checks, terraform_data.container_identity.id][0] # see "Waiting for a record" in docs/internals.md
}
