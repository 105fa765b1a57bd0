# Installs the extension, with settings that are derived from the inputs.

locals {
  # source_enabled becomes source-controller, which is also its service account.
  controllers = {
    for name, default in {
      source           = true
      kustomize        = true
      helm             = true
      notification     = true
      image_automation = false
      image_reflector  = false
    } :
    "${replace(name, "_", "-")}-controller" => nonsensitive(try(coalesce(var.controllers["${name}_enabled"]), default))
  }

  # One sensitive field would make the whole comparison sensitive.
  has_identity = nonsensitive(var.workload_identity != null)

  derived = merge(
    { for controller, enabled in local.controllers : "${controller}.enabled" => tostring(enabled) },
    {
      "multiTenancy.enforce"        = tostring(var.multi_tenancy_enabled)
      "helm-controller.detectDrift" = tostring(var.drift_detection_enabled)
      "workloadIdentity.enable"     = tostring(local.has_identity)
    },
    !local.has_identity ? {} : {
      "workloadIdentity.azureClientId" = var.workload_identity.client_id
      "workloadIdentity.azureTenantId" = var.workload_identity.tenant_id
    },
  )

  # A key that the caller gives in either map is not derived.
  settings = merge(
    { for key, value in local.derived : key => value if !nonsensitive(contains(keys(var.configuration_protected_settings), key)) },
    var.configuration_settings,
  )

  namespace = "flux-system"
}

module "extension" {
  source = "../.."

  name           = var.name
  cluster_id     = var.cluster_id
  extension_type = "microsoft.flux"
  release        = var.release
  upgrade        = var.upgrade
  namespaces     = { release_namespace = local.namespace }

  configuration_settings           = local.settings
  configuration_protected_settings = var.configuration_protected_settings

  timeouts            = var.timeouts
  deployments_enabled = var.deployments_enabled
  prevent_replacement = var.prevent_replacement
  adopting            = var.adopting
  checks              = var.checks
}
