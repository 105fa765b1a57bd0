mock_provider "azurerm" {}

variables {
  cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/aks"

  sso = {
    url             = "https://argocd.example.com/"
    client_id       = "00000000-0000-0000-0000-0000000000a1"
    tenant_id       = "00000000-0000-0000-0000-000000000002"
    admin_group_ids = ["00000000-0000-0000-0000-0000000000A2"]
  }
}

run "signs_in_with_entra" {
  assert {
    condition     = endswith(module.extension.configuration_settings["configs.rbac.policy\\.csv"], "\ng, 00000000-0000-0000-0000-0000000000a2, role:admin")
    error_message = "The policy does not make the group an administrator."
  }

  assert {
    condition     = module.extension.configuration_settings["configs.cm.admin\\.enabled"] == "false" && output.sso_application.redirect_uri == "https://argocd.example.com/auth/callback"
    error_message = "The local administrator is on, or the redirect URI is wrong."
  }
}

run "refuses_a_list_as_one_namespace" {
  command = plan

  variables {
    application_namespaces = ["a,b"]
  }

  expect_failures = [var.application_namespaces]
}
