mock_provider "azurerm" {}

variables {
  name           = "flux"
  extension_type = "microsoft.flux"
  release        = { release_train = "Stable" }
  rings          = { canary = { extension_version = "1.24.1" } }

  clusters = {
    lab  = { cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks-lab", ring = "canary" }
    prod = { cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks" }
  }
}

run "gives_each_ring_its_release" {
  assert {
    condition     = azurerm_kubernetes_cluster_extension.this["lab"].version == "1.24.1" && azurerm_kubernetes_cluster_extension.this["prod"].release_train == "Stable"
    error_message = "A cluster did not get its ring's release."
  }

  assert {
    condition     = alltrue([for key, extension in azurerm_kubernetes_cluster_extension.this : extension.cluster_id == var.clusters[key].cluster_id && extension.extension_type == "microsoft.flux"])
    error_message = "An extension is not Flux on its own cluster."
  }
}

run "refuses_a_ring_that_does_not_exist" {
  command = plan

  variables {
    rings = {}
  }

  expect_failures = [terraform_data.replace]
}
