# Other clusters to deploy to. Argo CD signs in to each as the workload identity, with a token that Kubernetes gives its pods.

locals {
  target_names = nonsensitive(keys(var.target_clusters))
  has_targets  = length(local.target_names) > 0

  # The pods that talk to a cluster.
  deployers = { for component, account in { controller = "argocd-application-controller", server = local.service_accounts.server } : component => account if local.has_targets }

  # Not where the workload identity webhook mounts its own token, which the server needs for sign-in.
  token_volume = "target-clusters-token"
  token_folder = "/var/run/secrets/target-clusters"

  # Azure keeps the keys of a cluster that has left the map. They then name a file that is gone, so its access ends.
  token_file = "token-${substr(sha1(join(" ", local.target_names)), 0, 8)}"

  # A pod label would have the webhook do this, but its value "true" may reach Helm as a boolean.
  token_settings = merge([
    for component, account in local.deployers : {
      "${component}.serviceAccount.name"                                          = account
      "${component}.volumes[0].name"                                              = local.token_volume
      "${component}.volumes[0].projected.sources[0].serviceAccountToken.audience" = "api://AzureADTokenExchange"
      "${component}.volumes[0].projected.sources[0].serviceAccountToken.path"     = local.token_file
      "${component}.volumeMounts[0].name"                                         = local.token_volume
      "${component}.volumeMounts[0].mountPath"                                    = local.token_folder
    }
  ]...)

  # The variables go to the sign-in command alone, so they do not meet those of the pod.
  cluster_settings = merge([
    for name in local.has_identity ? local.target_names : [] : {
      for key, value in {
        "server"                                                   = trimsuffix(var.target_clusters[name].url, "/")
        "config.tlsClientConfig.caData"                            = replace(var.target_clusters[name].ca_certificate_base64, "/\\s/", "")
        "config.execProviderConfig.apiVersion"                     = "client.authentication.k8s.io/v1beta1"
        "config.execProviderConfig.command"                        = "argocd-k8s-auth"
        "config.execProviderConfig.args[0]"                        = "azure"
        "config.execProviderConfig.env.AAD_LOGIN_METHOD"           = "workloadidentity"
        "config.execProviderConfig.env.AZURE_AUTHORITY_HOST"       = "https://login.microsoftonline.com/"
        "config.execProviderConfig.env.AZURE_CLIENT_ID"            = var.workload_identity.client_id
        "config.execProviderConfig.env.AZURE_TENANT_ID"            = var.workload_identity.tenant_id
        "config.execProviderConfig.env.AZURE_FEDERATED_TOKEN_FILE" = "${local.token_folder}/${local.token_file}"
      } : "configs.clusterCredentials.${name}.${key}" => value
    }
  ]...)

  # Each ID is rebuilt from its parts, since the provider refuses another letter case.
  granted = {
    for name in local.has_identity ? local.target_names : [] : name => split("/", var.target_clusters[name].cluster_id)
    if nonsensitive(can([coalesce(var.target_clusters[name].role), true][1]))
  }
}

resource "azurerm_role_assignment" "target" {
  for_each = toset(keys(local.granted))

  scope                = "/subscriptions/${local.granted[each.key][2]}/resourceGroups/${local.granted[each.key][4]}/providers/Microsoft.ContainerService/managedClusters/${local.granted[each.key][8]}"
  role_definition_name = var.target_clusters[each.key].role
  principal_id         = var.workload_identity.principal_id
  principal_type       = "ServicePrincipal"

  # The provider could change these on an adopted role only by deleting it. Neither changes what it grants.
  lifecycle {
    ignore_changes = [principal_type, description]
  }
}
