mock_provider "azurerm" {}

variables {
  name           = "apps"
  cluster_id     = "/subscriptions/00000000-0000-0000-0000-000000000001/resourcegroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
  location       = "northeurope"
  oci            = { url = "oci://example.azurecr.io/apps", tag = "1.4.2" }
  kustomizations = { all = { garbage_collection_enabled = true } }
}

run "sends_the_source_and_waits" {
  assert {
    condition = alltrue([
      for sent in [local.properties] :
      sent.ociRepository.repositoryRef.tag == "1.4.2" && sent.kustomizations.all.prune && sent.reconciliationWaitDuration == "PT10M"
    ])
    error_message = "The deployment does not hold the tag, garbage collection and the wait."
  }
}

run "refuses_two_sources" {
  command = plan

  variables {
    git = { url = "https://git.example.com/apps.git" }
  }

  expect_failures = [azurerm_kubernetes_flux_configuration.this]
}
