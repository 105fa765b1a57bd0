resource "azurerm_federated_identity_credential" "controller" {
  for_each = toset([for controller, enabled in local.controllers : controller if enabled && local.has_identity])

  # The issuer's digest keeps names apart when clusters share an identity.
  name = "flux-${substr(sha1(var.workload_identity.oidc_issuer_url), 0, 8)}-${each.key}"
  user_assigned_identity_id = format(
    "/subscriptions/%[3]s/resourceGroups/%[5]s/providers/Microsoft.ManagedIdentity/userAssignedIdentities/%[9]s",
    split("/", var.workload_identity.identity_id)...
  )

  issuer   = var.workload_identity.oidc_issuer_url
  subject  = "system:serviceaccount:${local.namespace}:${each.key}"
  audience = ["api://AzureADTokenExchange"]
}

resource "azurerm_role_assignment" "registry" {
  for_each = local.has_identity ? var.workload_identity.registry_ids : {}

  scope = format(
    "/subscriptions/%[3]s/resourceGroups/%[5]s/providers/Microsoft.ContainerRegistry/registries/%[9]s",
    split("/", each.value)...
  )
  role_definition_name = var.workload_identity.registry_role
  principal_id         = var.workload_identity.principal_id
  principal_type       = "ServicePrincipal"
}
