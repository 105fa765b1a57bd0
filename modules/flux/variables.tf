variable "name" {
  description = "Name of the extension on the cluster."
  type        = string
  default     = "flux"
  nullable    = false
}

variable "controllers" {
  description = "Which Flux controllers run."
  type = object({
    source_enabled           = optional(bool, true)
    kustomize_enabled        = optional(bool, true)
    helm_enabled             = optional(bool, true)
    notification_enabled     = optional(bool, true)
    image_automation_enabled = optional(bool, false)
    image_reflector_enabled  = optional(bool, false)
  })
  default  = {}
  nullable = false
}

variable "multi_tenancy_enabled" {
  description = "Keep each configuration's Flux objects in its own namespace."
  type        = bool
  default     = true
  nullable    = false
}

variable "drift_detection_enabled" {
  description = "Have the Helm controller undo changes made to a release by hand."
  type        = bool
  default     = false
  nullable    = false
}

variable "workload_identity" {
  description = "A user-assigned identity for the controllers, the cluster's OIDC issuer, and the registries to pull from under keys known at plan. Null means none."
  type = object({
    identity_id     = string
    client_id       = string
    principal_id    = string
    tenant_id       = string
    oidc_issuer_url = string
    registry_ids    = optional(map(string), {})
    registry_role   = optional(string, "AcrPull")
  })
  default = null

  validation {
    condition     = var.workload_identity == null ? true : can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.ManagedIdentity/userAssignedIdentities/[\\w-]+$", var.workload_identity.identity_id))
    error_message = "workload_identity.identity_id must be the Resource ID of a user-assigned identity. Pass the id of an azurerm_user_assigned_identity."
  }

  validation {
    condition     = var.workload_identity == null ? true : can(regex("^https://\\S+$", var.workload_identity.oidc_issuer_url))
    error_message = "workload_identity.oidc_issuer_url is not an https URL. Set oidc_issuer_enabled and workload_identity_enabled on the cluster, and pass its oidc_issuer_url."
  }

  validation {
    condition = var.workload_identity == null ? true : alltrue([
      for id in var.workload_identity.registry_ids :
      can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.ContainerRegistry/registries/\\w+$", id))
    ])
    error_message = "workload_identity.registry_ids must hold Resource IDs of container registries, not their login servers. Pass the id of each azurerm_container_registry."
  }
}

variable "configurations" {
  description = "What to sync, by name. Each has one source (`git`, `bucket` or `blob`) and at least one kustomization. `namespace` defaults to the name."
  type = map(object({
    namespace                         = optional(string)
    scope                             = optional(string, "namespace")
    continuous_reconciliation_enabled = optional(bool, true)
    sync_interval_in_seconds          = optional(number, 600)
    timeout_in_seconds                = optional(number, 600)
    local_auth_reference              = optional(string)
    git = optional(object({
      url             = string
      reference_type  = optional(string, "branch")
      reference_value = optional(string, "main")
      provider        = optional(string)
      ssh_known_hosts = optional(string)
    }))
    bucket = optional(object({
      url         = string
      name        = string
      tls_enabled = optional(bool, true)
    }))
    blob = optional(object({
      container_url              = string
      managed_identity_client_id = optional(string)
    }))
    kustomizations = map(object({
      path                       = optional(string)
      depends_on                 = optional(list(string), [])
      garbage_collection_enabled = optional(bool, false)
      recreating_enabled         = optional(bool, false)
      wait_enabled               = optional(bool, true)
      sync_interval_in_seconds   = optional(number, 600)
      retry_interval_in_seconds  = optional(number, 600)
      timeout_in_seconds         = optional(number, 600)
      substitute                 = optional(map(string), {})
      substitute_from = optional(list(object({
        kind     = string
        name     = string
        optional = optional(bool, false)
      })), [])
    }))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for c in var.configurations : length([for source in [c.git, c.bucket, c.blob] : true if source != null]) == 1])
    error_message = "configurations has an entry without exactly one source. Give one of git, bucket and blob."
  }

  validation {
    condition     = alltrue([for c in var.configurations : length(c.kustomizations) > 0])
    error_message = "configurations has an entry with no kustomization, which would apply nothing. Add one, such as { all = {} } for the whole source."
  }

  validation {
    condition = alltrue([
      for name in flatten([for key, c in var.configurations : [key, keys(c.kustomizations)]]) : can(regex("^[a-z0-9]([a-z0-9-]{0,28}[a-z0-9])?$", name))
    ])
    error_message = "configurations has a name that Azure refuses. Name each configuration and kustomization with 1 to 30 lower-case letters, digits and inner hyphens."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        for name, k in c.kustomizations : [for other in k.depends_on : other != name && contains(keys(c.kustomizations), other)]
      ]
    ]))
    error_message = "configurations has a depends_on that names no other kustomization of the same configuration, so Flux would wait for ever. Correct: ${join(", ", flatten([for key, c in var.configurations : [for name, k in c.kustomizations : [for other in k.depends_on : "${key}/${name} -> ${other}" if other == name || !contains(keys(c.kustomizations), other)]]]))}."
  }
}

variable "credentials" {
  description = "Credentials as plain text, by the name of their configuration. The module encodes them. Give one kind that fits the source."
  type = map(object({
    https_user        = optional(string)
    https_key         = optional(string)
    https_ca_cert     = optional(string)
    ssh_private_key   = optional(string)
    bucket_access_key = optional(string)
    bucket_secret_key = optional(string)
    blob_account_key  = optional(string)
    blob_sas_token    = optional(string)
  }))
  default   = {}
  nullable  = false
  sensitive = true

  validation {
    condition = alltrue([
      for c in var.credentials : contains(
        ["https_key https_user", "https_ca_cert https_key https_user", "ssh_private_key", "bucket_access_key bucket_secret_key", "blob_account_key", "blob_sas_token"],
        join(" ", [for field, value in c : field if value != null && value != ""]),
      )
    ])
    error_message = "credentials has an entry that is empty, incomplete or of two kinds. Give https_user with https_key (and https_ca_cert if needed), or ssh_private_key, or both bucket keys, or one blob field."
  }

  validation {
    condition     = alltrue([for c in var.credentials : c.ssh_private_key == null || can(regex("^$|-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----", c.ssh_private_key))])
    error_message = "credentials has an ssh_private_key that is not a private key in plain text. Pass the file's contents, not its path and not base64."
  }
}
