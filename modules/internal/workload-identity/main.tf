# Lets service accounts act as a user-assigned identity, and lets that identity pull from registries.

locals {
  # One sensitive field would make the whole comparison sensitive.
  given = nonsensitive(var.identity != null)

  # Each ID is rebuilt from its parts, since the provider refuses another letter case.
  id_parts   = local.given ? split("/", var.identity.identity_id) : []
  registries = { for key, id in local.given ? var.identity.registry_ids : {} : key => split("/", id) }
}

module "canary" {
  source = "../canary"
}

resource "azurerm_federated_identity_credential" "this" {
  for_each = toset(local.given ? var.service_accounts : [])

  # The issuer's digest keeps names apart when clusters share an identity.
  name                      = "${var.prefix}-${substr(sha1(var.identity.oidc_issuer_url), 0, 8)}-${each.key}"
  user_assigned_identity_id = "/subscriptions/${local.id_parts[2]}/resourceGroups/${local.id_parts[4]}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${local.id_parts[8]}"

  issuer   = var.identity.oidc_issuer_url
  subject  = "system:serviceaccount:${var.namespace}:${lookup(var.renamed, each.key, each.key)}"
  audience = ["api://AzureADTokenExchange"]

  depends_on = [module.canary]

  # An adopted credential keeps its name, which the provider could change only by deleting it.
  lifecycle {
    ignore_changes = [name]
  }
}

resource "azurerm_role_assignment" "registry" {
  for_each = local.registries

  scope                = "/subscriptions/${each.value[2]}/resourceGroups/${each.value[4]}/providers/Microsoft.ContainerRegistry/registries/${each.value[8]}"
  role_definition_name = var.identity.registry_role
  principal_id         = var.identity.principal_id
  principal_type       = "ServicePrincipal"

  depends_on = [module.canary]

  # Likewise for an adopted role. Neither changes what it grants.
  lifecycle {
    ignore_changes = [principal_type, description]
  }
}

output "fields" {
  description = "The fields of the exact type, or none without an identity."
  value       = nonsensitive(keys(merge({}, var.identity)))
}

output "subjects" {
  description = "The federated subjects, by service account."
  value       = { for account, credential in azurerm_federated_identity_credential.this : account => credential.subject }
}
