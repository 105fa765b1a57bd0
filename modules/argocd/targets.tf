# Other clusters to deploy to. Argo CD signs in to each as the workload identity, with a token that Kubernetes gives its pods.

locals {
  targets      = module.types.target_clusters
  target_names = nonsensitive(keys(local.targets))
  has_targets  = length(local.target_names) > 0

  # The pods that talk to a cluster.
  deployers = ["controller", "server"]

  # Not where the workload identity webhook mounts its own token, which the server needs for sign-in.
  token_volume = "target-clusters-token"
  token_folder = "/var/run/secrets/target-clusters"
  token_file   = one(terraform_data.token_file[*].input)

  # A pod label would have the webhook mount the token, but its value "true" may reach Helm as a boolean.
  target_settings = merge([
    for component in module.once.had.targets ? local.deployers : [] : {
      "${component}.serviceAccount.name"                                          = local.service_accounts[component]
      "${component}.volumes[0].name"                                              = local.token_volume
      "${component}.volumes[0].projected.sources[0].serviceAccountToken.audience" = "api://AzureADTokenExchange"
      "${component}.volumes[0].projected.sources[0].serviceAccountToken.path"     = local.token_file
      "${component}.volumeMounts[0].name"                                         = local.token_volume
      "${component}.volumeMounts[0].mountPath"                                    = local.token_folder

      # Without it, one kind that the role may not list fails the whole cluster.
      "configs.cm.resource\\.respectRBAC" = "normal"
    }
  ]...)

  # The variables go to the sign-in command alone, so they do not meet those of the pod.
  sign_ins = {
    for name in local.has_identity ? local.target_names : [] : name => {
      tlsClientConfig = { caData = replace(local.targets[name].ca_certificate_base64, "/\\s/", "") }

      execProviderConfig = {
        apiVersion = "client.authentication.k8s.io/v1beta1"
        command    = "argocd-k8s-auth"
        args       = ["azure"]

        env = {
          AAD_LOGIN_METHOD           = "workloadidentity"
          AZURE_AUTHORITY_HOST       = "https://login.microsoftonline.com/"
          AZURE_CLIENT_ID            = var.workload_identity.client_id
          AZURE_TENANT_ID            = var.workload_identity.tenant_id
          AZURE_FEDERATED_TOKEN_FILE = "${local.token_folder}/${local.token_file}"
        }
      }
    }
  }

  # Each ID is rebuilt from its parts, since the provider refuses another letter case.
  granted = {
    for name in local.has_identity ? local.target_names : [] : name => split("/", local.targets[name].cluster_id) if local.has_role[name]
  }
}

module "canary" {
  source = "../internal/canary"
}

resource "azurerm_role_assignment" "target" {
  for_each = toset(keys(local.granted))

  scope                = "/subscriptions/${local.granted[each.key][2]}/resourceGroups/${local.granted[each.key][4]}/providers/Microsoft.ContainerService/managedClusters/${local.granted[each.key][8]}"
  role_definition_name = local.targets[each.key].role
  principal_id         = var.workload_identity.principal_id
  principal_type       = "ServicePrincipal"

  # A renamed cluster's old role must go before its new one comes, since Azure refuses a second copy. That record waits for the delete.
  depends_on = [module.canary, terraform_data.objects]

  # The provider could change these on an adopted role only by deleting it. Neither changes what it grants.
  lifecycle {
    ignore_changes = [principal_type, description]
  }
}
