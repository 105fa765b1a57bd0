variable "identity" {
  description = "The caller's `workload_identity` in its exact type, or null."
  type = object({
    identity_id           = string
    client_id             = string
    principal_id          = string
    tenant_id             = string
    oidc_issuer_url       = string
    federated_controllers = optional(list(string)) # Flux only
    registry_ids          = optional(map(string), {})
    registry_role         = optional(string, "AcrPull")
  })

  validation {
    condition = (
      var.identity == null ? true :
      can(regex(
        "(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.ManagedIdentity/userAssignedIdentities/[\\w-]+$",
        var.identity.identity_id,
      ))
    )
    error_message = "workload_identity.identity_id must be the Resource ID of a user-assigned identity. Pass the id of an azurerm_user_assigned_identity."
  }

  validation {
    condition     = var.identity == null ? true : can(regex("^https://\\S+$", var.identity.oidc_issuer_url))
    error_message = "workload_identity.oidc_issuer_url is not an https URL. Set oidc_issuer_enabled and workload_identity_enabled on the cluster, and pass its oidc_issuer_url."
  }

  validation {
    condition = var.identity == null ? true : alltrue([
      for id in var.identity.registry_ids :
      can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.ContainerRegistry/registries/\\w+$", id))
    ])
    error_message = "workload_identity.registry_ids must hold Resource IDs of container registries, not their login servers. Pass the id of each azurerm_container_registry."
  }
}

variable "prefix" {
  description = "What the federated credentials' names start with."
  type        = string
  nullable    = false
}

variable "namespace" {
  description = "Namespace of the service accounts."
  type        = string
  nullable    = false
}

variable "service_accounts" {
  description = "The service accounts that may act as the identity."
  type        = list(string)
  nullable    = false
}

variable "renamed" {
  description = "By service account, the name that it really has, which may be unknown at plan."
  type        = map(string)
  default     = {}
  nullable    = false
}
