mock_provider "azurerm" {}

variables {
  cluster_id     = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
  configurations = { apps = { git = { url = "https://example.com/apps.git" }, kustomizations = { all = { path = "./apps" } } } }
  credentials    = { apps = { https_user = "git", https_key = "token" } }
}

run "sends_the_extension_and_a_configuration" {
  assert {
    condition     = module.extension.extension_type == "microsoft.flux" && module.extension.configuration_settings["multiTenancy.enforce"] == "true"
    error_message = "The extension is not Flux with multi-tenancy."
  }

  assert {
    condition     = azurerm_kubernetes_flux_configuration.this["apps"].cluster_id == var.cluster_id && one(azurerm_kubernetes_flux_configuration.this["apps"].kustomizations).path == "./apps"
    error_message = "The configuration is not on the extension's cluster, or lacks its kustomization."
  }

  assert {
    condition     = azurerm_kubernetes_flux_configuration.this["apps"].git_repository[0].https_key_base64 == "dG9rZW4="
    error_message = "The token was not encoded for Azure."
  }
}

run "refuses_credentials_for_no_configuration" {
  command = plan

  variables {
    credentials = { other = { https_user = "git", https_key = "token" } }
  }

  expect_failures = [terraform_data.replace]
}
