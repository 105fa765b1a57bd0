# The blocks of ../mocks, pasted in because OpenTofu has no "source".
mock_provider "azurerm" {
  mock_resource "azurerm_kubernetes_cluster_extension" {
    defaults = {
      aks_assigned_identity = [{ principal_id = "00000000-0000-0000-0000-000000000000", tenant_id = "", type = "SystemAssigned" }]
    }
  }

  mock_resource "azurerm_data_protection_backup_policy_kubernetes_cluster" {
    defaults = {
      id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/mock/providers/Microsoft.DataProtection/backupVaults/mock/backupPolicies/mock"
    }
  }

  mock_resource "azurerm_data_protection_backup_instance_kubernetes_cluster" {
    defaults = {
      protection_state = "ProtectionConfigured"
    }
  }
}

variables {
  cluster_id                 = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
  cluster_principal_id       = "00000000-0000-0000-0000-0000000000c1"
  storage_container_id       = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts/store/blobServices/default/containers/aks"
  snapshot_resource_group_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-snapshots"
  role_wait_seconds          = 0

  vault = {
    id           = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.DataProtection/backupVaults/vault"
    location     = "westeurope"
    principal_id = "00000000-0000-0000-0000-0000000000b1"
  }
}

run "protects_the_cluster" {
  assert {
    condition     = azurerm_data_protection_backup_instance_kubernetes_cluster.this[0].snapshot_resource_group_name == "rg-snapshots" && length(azurerm_role_assignment.this) == 7
    error_message = "The instance or its roles are not as the call describes."
  }

  assert {
    condition     = module.extension.configuration_settings["configuration.backupStorageLocation.bucket"] == "aks" && module.extension.configuration_settings["configuration.backupStorageLocation.config.storageAccount"] == "store"
    error_message = "The extension does not name the container and its account."
  }

  assert {
    condition     = azurerm_data_protection_backup_policy_kubernetes_cluster.this[0].default_retention_rule[0].life_cycle[0].duration == "P7D"
    error_message = "The policy does not keep backups for seven days."
  }
}

run "refuses_a_containers_name_for_its_id" {
  command = plan

  variables {
    storage_container_id = "aks"
  }

  expect_failures = [var.storage_container_id]
}
