mock_provider "azurerm" {}

variables {
  cluster_id       = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
  location         = "West Europe"
  training_enabled = true
}

run "sends_what_the_cli_derives" {
  assert {
    condition     = lower(module.extension.extension_type) == "microsoft.azureml.kubernetes" && module.extension.release_namespace == "azureml"
    error_message = "The extension is not Azure ML in azureml."
  }

  assert {
    condition     = module.extension.configuration_settings.domain == "westeurope.cloudapp.azure.com" && module.extension.configuration_settings.clusterId == var.cluster_id
    error_message = "The domain or the cluster was not derived from the call."
  }

  assert {
    condition     = lower(module.extension.configuration_settings.enableTraining) == "true" && lower(module.extension.configuration_settings.enableInference) == "false"
    error_message = "The switches are not those of a cluster that only trains."
  }
}

run "refuses_neither_training_nor_inference" {
  command = plan

  variables {
    training_enabled = false
  }

  expect_failures = [terraform_data.rules]
}
