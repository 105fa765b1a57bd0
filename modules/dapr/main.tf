# Installs the extension, with settings that are derived from the inputs.

locals {
  derived = merge(
    {
      "global.clusterType"        = "managedclusters" # the Azure CLI adds this
      "global.ha.enabled"         = tostring(coalesce(var.high_availability_enabled, true))
      "global.mtls.enabled"       = tostring(var.mtls_enabled)
      "global.prometheus.enabled" = tostring(var.metrics_enabled)
    },
    { for label, value in var.node_selector : "global.nodeSelector.${replace(label, "/\\\\?\\./", "\\.")}" => value },
  )

  # A key that the caller gives in either map is not derived.
  settings = merge(
    { for key, value in local.derived : key => value if !nonsensitive(contains(keys(var.configuration_protected_settings), key)) },
    var.configuration_settings,
  )

  certificate_keys = {
    "dapr_sentry.tls.root.certPEM"   = "root_certificate_pem"
    "dapr_sentry.tls.issuer.certPEM" = "issuer_certificate_pem"
    "dapr_sentry.tls.issuer.keyPEM"  = "issuer_key_pem"
  }

  # The chart encodes these itself.
  certificates = {
    for key, field in local.certificate_keys : key => var.certificates[field] if local.has_certificate[key] && !local.is_public[key]
  }
}

module "extension" {
  source = "../.."

  name           = var.name
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.Dapr"
  release        = var.release
  upgrade        = var.upgrade
  namespaces     = { release_namespace = "dapr-system" }

  configuration_settings           = local.settings
  configuration_protected_settings = merge(local.certificates, var.configuration_protected_settings)

  timeouts            = var.timeouts
  deployments_enabled = var.deployments_enabled
  prevent_replacement = var.prevent_replacement
  adopting            = var.adopting
  checks              = [var.checks, terraform_data.identity.id][0] # see "Waiting for a record" in docs/internals.md
}
