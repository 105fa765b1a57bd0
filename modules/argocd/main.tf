# Installs the extension, with settings that are derived from the inputs.

locals {
  # One sensitive field would make the whole comparison sensitive.
  has_identity = nonsensitive(var.workload_identity != null)

  # The chart would name the first after the release.
  service_accounts = { repoServer = "argocd-repo-server", server = "argocd-server", controller = "argocd-application-controller" }

  # The caller's settings may rename an account.
  account_keys = { for component, _ in local.service_accounts : component => "${component}.serviceAccount.name" }
  account_names = {
    for component, key in local.account_keys : component =>
    nonsensitive(contains(keys(var.configuration_protected_settings), key))
    ? var.configuration_protected_settings[key]
    : try(coalesce(var.configuration_settings[key]), local.service_accounts[component])
  }

  # Azure keeps a key that is left out, so each is sent with an off value. This one stands for no client.
  no_client  = "00000000-0000-0000-0000-000000000000"
  sso_client = local.has_sso ? lower(local.sso.client_id) : local.no_client

  derived = merge(
    {
      "redis-ha.enabled"                        = var.high_availability_enabled
      "configs.params.application\\.namespaces" = join(",", distinct(concat([var.namespace], var.application_namespaces)))
      "server.service.type"                     = "ClusterIP"
      "server.ingress.enabled"                  = false

      # The extension's one switch serves both the repository server and sign-in.
      "azure.workloadIdentity.enabled"          = local.has_identity || local.has_sso
      "azure.workloadIdentity.clientId"         = local.has_identity ? var.workload_identity.client_id : local.sso_client
      "azure.workloadIdentity.entraSSOClientId" = local.sso_client

      "apiVersionOverrides.monitoring" = var.metrics_enabled ? "azmonitoring.coreos.com/v1" : "monitoring.coreos.com/v1"
    },
    { for component in ["repoServer", "server"] : local.account_keys[component] => local.service_accounts[component] },
    {
      for pair in setproduct(["controller", "server", "repoServer", "applicationSet"], ["metrics", "metrics.serviceMonitor"]) :
      "${join(".", pair)}.enabled" => var.metrics_enabled
    },
    local.access,
    local.target_settings,
    local.object_settings,
    local.placement,
  )

  # A key that the caller gives in either map is not derived.
  settings = merge(
    { for key, value in local.derived : key => value if !nonsensitive(contains(keys(var.configuration_protected_settings), key)) },
    var.configuration_settings,
  )
}

module "identity" {
  source = "../internal/workload-identity"

  identity         = var.workload_identity
  prefix           = "argocd"
  namespace        = var.namespace
  service_accounts = [for component in concat(["repoServer"], local.has_targets ? local.deployers : []) : local.service_accounts[component]]
  renamed          = { for component, name in local.service_accounts : name => local.account_names[component] }
}

module "extension" {
  source = "../.."

  name           = var.name
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.ArgoCD"
  release        = var.release
  upgrade        = var.upgrade
  namespaces     = { release_namespace = var.namespace }

  configuration_settings           = local.settings
  configuration_protected_settings = var.configuration_protected_settings

  timeouts            = var.timeouts
  deployments_enabled = var.deployments_enabled
  prevent_replacement = var.prevent_replacement
  adopting            = var.adopting
  checks              = [var.checks, terraform_data.rules.id][0] # see "Waiting for a record" in docs/internals.md
}
