mock_provider "azurerm" {}

variables {
  cluster_id      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"
  node_selector   = { "kubernetes.io/os" = "linux" }
  metrics_enabled = false
}

run "sends_every_switch" {
  assert {
    condition     = module.extension.extension_type == "Microsoft.Dapr" && module.extension.release_namespace == "dapr-system"
    error_message = "The extension is not Dapr in dapr-system."
  }

  assert {
    condition = module.extension.configuration_settings == tomap({
      "global.clusterType"                     = "managedclusters"
      "global.ha.enabled"                      = "true"
      "global.mtls.enabled"                    = "true"
      "global.prometheus.enabled"              = "false"
      "global.nodeSelector.kubernetes\\.io/os" = "linux"
    })
    error_message = "A switch is missing, or the label's dot was not escaped."
  }
}

run "refuses_half_a_trust_root" {
  command = plan

  variables {
    certificates = { root_certificate_pem = "-----BEGIN CERTIFICATE-----" }
  }

  expect_failures = [var.certificates]
}
