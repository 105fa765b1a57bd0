# Installs the extension, with the settings that the Azure CLI would derive.

locals {
  # What the Azure CLI works out before it sends anything.
  from_the_cli = {
    "cluster_name"                                          = local.cluster_id
    "clusterId"                                             = local.cluster_id
    "prometheus.prometheusSpec.externalLabels.cluster_name" = local.cluster_id
    "cluster_name_friendly"                                 = local.id_parts[8]
    "location"                                              = local.region
    "jobSchedulerLocation"                                  = local.region
    "domain"                                                = "${local.region}.cloudapp.azure.com"
    "clusterPurpose"                                        = local.router_ha ? "FastProd" : "DevTest"
    "relayserver.enabled"                                   = false
    "servicebus.enabled"                                    = false
    "scoringFe.serviceType.nodePort"                        = local.service_type == "nodePort"
    "scoringFe.serviceType.internalLoadBalancer"            = local.internal
  }

  switches = {
    "enableTraining"            = var.training_enabled
    "enableInference"           = var.inference != null
    "allowInsecureConnections"  = local.insecure
    "inferenceRouterHA"         = local.router_ha
    "nginxIngress.enabled"      = try(coalesce(var.components.nginx_ingress_enabled), true)
    "installPromOp"             = try(coalesce(var.components.prometheus_operator_enabled), true)
    "installVolcano"            = try(coalesce(var.components.volcano_enabled), true)
    "installNvidiaDevicePlugin" = try(coalesce(var.components.nvidia_device_plugin_enabled), false)
    "installDcgmExporter"       = try(coalesce(var.components.dcgm_exporter_enabled), false)
  }

  # These have no "off" value. The root module leaves out a null.
  optional = {
    "inferenceRouterServiceType"   = local.service_type
    "internalLoadBalancerProvider" = local.internal ? "azure" : null
    "sslCname"                     = try(var.inference.tls_hostname, null)
    "sslSecret"                    = local.secret_name
    "scoringFe.sslSecret"          = local.secret_name
  }

  derived = merge(
    local.from_the_cli,
    local.switches,
    local.optional,
    { for label, value in var.node_selector : "nodeSelector.${replace(label, "/\\\\?\\./", "\\.")}" => value },
  )

  # A key that the caller gives in either map is not derived.
  settings = merge(
    { for key, value in local.derived : key => value if !nonsensitive(contains(keys(var.configuration_protected_settings), key)) },
    var.configuration_settings,
  )

  tls_keys = { "scoringFe.sslCert" = "certificate_pem", "scoringFe.sslKey" = "private_key_pem" }

  protected_settings = merge(
    {
      for key, field in local.tls_keys : key => base64encode(var.tls[field]) if local.has_pem && !local.is_public[key]
    },
    var.configuration_protected_settings,
  )
}

module "extension" {
  source = "../.."

  name           = var.name
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.AzureML.Kubernetes"
  release        = var.release
  upgrade        = var.upgrade
  namespaces     = { release_namespace = "azureml" }

  configuration_settings           = local.settings
  configuration_protected_settings = local.protected_settings

  timeouts            = var.timeouts
  deployments_enabled = var.deployments_enabled
  prevent_replacement = var.prevent_replacement
  adopting            = var.adopting
  checks              = [var.checks, terraform_data.rules.id][0] # see "Waiting for a record" in docs/internals.md
}
