# Gives the inputs their exact types.

locals {
  # The ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  id_parts   = split("/", var.cluster_id)
  cluster_id = "/subscriptions/${local.id_parts[2]}/resourceGroups/${local.id_parts[4]}/providers/Microsoft.ContainerService/managedClusters/${local.id_parts[8]}"

  # For messages and keys, which must be known at plan.
  label = local.name_is_unknown ? "unknown-until-apply" : nonsensitive(var.name)
}

module "configurations" {
  source = "../internal/flux-configurations"

  paths  = { (local.label) = "" }
  ignore = try(var.checks.ignore, null)

  configurations = {
    (local.label) = {
      git                               = var.git
      oci                               = var.oci
      key_vault_credentials             = var.key_vault_credentials
      kustomizations                    = var.kustomizations
      namespace                         = var.namespace
      scope                             = var.scope
      continuous_reconciliation_enabled = var.continuous_reconciliation_enabled
      sync_interval_in_seconds          = var.sync_interval_in_seconds
      timeout_in_seconds                = var.timeout_in_seconds
      local_auth_reference              = var.local_auth_reference
    }
  }
}

locals {
  # Every input in its exact type. A source or credential that is absent is null.
  c = module.configurations.configurations[local.label]
}
