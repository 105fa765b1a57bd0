variable "cluster_principal_id" {
  description = "Principal ID of the cluster's own identity, not the kubelet's. It writes the volume snapshots."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", var.cluster_principal_id))
    error_message = "cluster_principal_id is not a GUID. Pass identity[0].principal_id of the cluster or, if that is empty, principal_id of its user-assigned identity."
  }
}

variable "vault" {
  description = "The backup vault: its Resource ID, its region, and the principal ID of its system-assigned identity."
  type = object({
    id           = string
    location     = string
    principal_id = string
  })
  nullable = false

  validation {
    condition     = can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.DataProtection/backupVaults/[\\w-]+$", var.vault.id))
    error_message = "vault.id must be the Resource ID of a backup vault, and a Recovery Services vault is not one. Pass the id of an azurerm_data_protection_backup_vault."
  }

  validation {
    condition     = can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", var.vault.principal_id))
    error_message = "vault.principal_id is not a GUID. Give the vault a system-assigned identity and pass identity[0].principal_id."
  }
}

variable "storage_container_id" {
  description = "Resource ID of the blob container for the cluster's manifests, in the cluster's region."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.Storage/storageAccounts/\\w+/blobServices/default/containers/[\\w-]+$", var.storage_container_id))
    error_message = "storage_container_id must be a container's Resource ID, not its URL: <storage account ID>/blobServices/default/containers/<name>."
  }
}

variable "snapshot_resource_group_id" {
  description = "Resource ID of the resource group for volume snapshots."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/\\s]+$", var.snapshot_resource_group_id))
    error_message = "snapshot_resource_group_id must be a resource group's Resource ID, not its name: /subscriptions/<id>/resourceGroups/<name>."
  }
}

variable "name" {
  description = "Name of the extension on the cluster."
  type        = string
  default     = "azure-aks-backup"
  nullable    = false
}

variable "storage_blob_endpoint" {
  description = "Blob endpoint of the storage account. Null means `https://<account>.blob.core.windows.net/`."
  type        = string
  default     = null
}

variable "schedule" {
  description = "Hours between backups, counted from `start_time`, and days to keep each."
  type = object({
    interval_hours = optional(number, 4)
    start_time     = optional(string, "2025-01-01T00:00:00+00:00")
    retention_days = optional(number, 7)
  })
  default  = {}
  nullable = false

  validation {
    condition     = contains(range(1, 25), var.schedule.interval_hours)
    error_message = "schedule.interval_hours must be a whole number from 1 to 24, such as 4."
  }

  validation {
    condition     = can(timeadd(var.schedule.start_time, "0s"))
    error_message = "schedule.start_time must be an RFC 3339 time, such as \"2025-01-01T02:00:00+00:00\"."
  }

  validation {
    condition     = var.schedule.retention_days >= 1 && floor(var.schedule.retention_days) == var.schedule.retention_days
    error_message = "schedule.retention_days must be a whole number of at least 1."
  }
}

variable "contents" {
  description = "What to back up. By default everything, volumes included."
  type = object({
    volume_snapshots_enabled         = optional(bool, true)
    cluster_scoped_resources_enabled = optional(bool, true)
    included_namespaces              = optional(list(string), [])
    excluded_namespaces              = optional(list(string), [])
    included_resource_types          = optional(list(string), [])
    excluded_resource_types          = optional(list(string), [])
    label_selectors                  = optional(list(string), [])
  })
  default  = {}
  nullable = false
}

variable "shared_roles" {
  description = "Roles that can be the same for several clusters. Azure refuses a second copy, so leave each on in one call only."
  type = object({
    vault_on_container_enabled   = optional(bool, true)
    vault_on_snapshots_enabled   = optional(bool, true)
    cluster_on_snapshots_enabled = optional(bool, true)
  })
  default  = {}
  nullable = false
}

variable "role_wait_seconds" {
  description = "How long new roles get to spread before the backup instance, which checks them, is created."
  type        = number
  default     = 120
  nullable    = false

  validation {
    condition     = var.role_wait_seconds >= 0
    error_message = "role_wait_seconds is negative. Use 0 for no wait."
  }
}
