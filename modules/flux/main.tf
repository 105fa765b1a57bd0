locals {
  # source_enabled becomes source-controller, which is also its service account.
  controllers = { for field, enabled in nonsensitive(module.types.controllers) : "${replace(trimsuffix(field, "_enabled"), "_", "-")}-controller" => nonsensitive(enabled) }

  # One sensitive field would make the whole comparison sensitive.
  has_identity = nonsensitive(var.workload_identity != null)

  settings = merge(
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
  prevent_replacement = var.prevent_replacement
  adopting            = var.adopting
  checks              = var.checks
}
