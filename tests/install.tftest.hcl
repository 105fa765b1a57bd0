mock_provider "azurerm" {}

variables {
  name           = "flux"
  cluster_id     = "/subscriptions/00000000-0000-0000-0000-000000000001/resourcegroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
  extension_type = "microsoft.flux"

  configuration_settings           = { "multiTenancy.enforce" = false, "helm-controller.enabled" = null }
  configuration_protected_settings = { "helm-controller.enabled" = "true" }
}

run "sends_the_call" {
  assert {
    condition     = azurerm_kubernetes_cluster_extension.this.cluster_id == "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
    error_message = "The ID, given as Azure prints it, was not respelt for the provider."
  }

  assert {
    condition     = azurerm_kubernetes_cluster_extension.this.extension_type == "microsoft.flux" && azurerm_kubernetes_cluster_extension.this.release_train == "Stable" && azurerm_kubernetes_cluster_extension.this.version == null
    error_message = "The extension is not Flux on the Stable train."
  }

  assert {
    condition     = azurerm_kubernetes_cluster_extension.this.configuration_settings == tomap({ "multiTenancy.enforce" = "false" })
    error_message = "The public settings are not those of the call without its null."
  }

  assert {
    condition     = azurerm_kubernetes_cluster_extension.this.configuration_protected_settings["helm-controller.enabled"] == "true"
    error_message = "The protected settings are not those of the call."
  }
}

run "refuses_a_pin_with_a_train" {
  command = plan

  variables {
    release = { extension_version = "1.24.1", release_train = "Preview" }
  }

  expect_failures = [var.release]
}
