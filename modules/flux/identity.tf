# Lets the controllers act as the caller's identity.

locals {
  chosen = nonsensitive(try(var.workload_identity.federated_controllers, null))
  federated = [
    for controller, enabled in local.controllers : controller
    if enabled &&
    (
      local.chosen == null ? true :
      anytrue([for name in local.chosen : "${trimsuffix(replace(lower(name), "_", "-"), "-controller")}-controller" == controller])
    )
  ]
}

module "identity" {
  source = "../internal/workload-identity"

  identity         = var.workload_identity
  prefix           = "flux"
  namespace        = local.namespace
  service_accounts = local.federated
}

# State formats 1 to 3 have these here.
moved {
  from = azurerm_federated_identity_credential.controller
  to   = module.identity.azurerm_federated_identity_credential.this
}

moved {
  from = azurerm_role_assignment.registry
  to   = module.identity.azurerm_role_assignment.registry
}
