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
  description = <<-EOT
    The backup vault, in the cluster's region.

    - `id`: its Resource ID.
    - `location`: its region.
    - `principal_id`: the principal ID of its system-assigned identity.
    - `tenant_id`: its tenant. Null means the provider's, which the first plan cannot show under a `depends_on`.
  EOT
  type        = map(string)
  nullable    = false

  validation {
    condition = length(setsubtract(keys(var.vault), ["id", "location", "principal_id", "tenant_id"])) == 0
    error_message = one([
      for fields in [["id", "location", "principal_id", "tenant_id"]] :
      "vault has no field ${nonsensitive(join(", ", setsubtract(keys(var.vault), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9 ]*$", var.vault.location))
    error_message = "vault.location is not a region's name. Pass the vault's location."
  }

  validation {
    condition = can(regex(
      "(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.DataProtection/backupVaults/[\\w-]+$",
      var.vault.id,
    ))
    error_message = "vault.id must be the Resource ID of a backup vault, and a Recovery Services vault is not one. Pass the id of an azurerm_data_protection_backup_vault."
  }

  validation {
    condition     = can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", var.vault.principal_id))
    error_message = "vault.principal_id is not a GUID. Give the vault a system-assigned identity and pass identity[0].principal_id."
  }

  validation {
    condition = (
      try(var.vault.tenant_id, null) == null ? true :
      can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", var.vault.tenant_id))
    )
    error_message = "vault.tenant_id is not a GUID. Pass the vault's identity[0].tenant_id, and not a domain name."
  }
}

variable "storage_container_id" {
  description = "Resource ID of a blob container for this cluster alone, in the cluster's region. It holds the manifests and the backups' metadata."
  type        = string
  nullable    = false

  validation {
    condition = can(regex(
      "(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.Storage/storageAccounts/\\w+/blobServices/default/containers/[\\w-]+$",
      var.storage_container_id,
    ))
    error_message = "storage_container_id must be a container's Resource ID, not its URL: <storage account ID>/blobServices/default/containers/<name>."
  }
}

variable "snapshot_resource_group_id" {
  description = "Resource ID of the resource group for this cluster's volume snapshots. Required unless `backups_enabled` is false."
  type        = string
  default     = null

  validation {
    condition = (
      var.snapshot_resource_group_id == null ? true :
      can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/\\s]+$", var.snapshot_resource_group_id))
    )
    error_message = "snapshot_resource_group_id must be a resource group's Resource ID, not its name: /subscriptions/<id>/resourceGroups/<name>."
  }
}

variable "backups_enabled" {
  description = "False makes a restore target: the extension, the roles and trusted access, with no policy and no instance."
  type        = bool
  default     = true
  nullable    = false
}

variable "source_snapshot_resource_group_id" {
  description = "Resource ID of another cluster's snapshot resource group, to restore that cluster's volumes here."
  type        = string
  default     = null

  validation {
    condition = (
      var.source_snapshot_resource_group_id == null ? true :
      can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/\\s]+$", var.source_snapshot_resource_group_id))
    )
    error_message = "source_snapshot_resource_group_id is not the Resource ID of a resource group: /subscriptions/<id>/resourceGroups/<name>. Pass the snapshot_resource_group_id of the cluster that was backed up."
  }
}

variable "names" {
  description = <<-EOT
    Names of what exists already, for adopting it. Null means a name derived from the cluster or the vault.

    - `instance`: the backup instance.
    - `policy`: the first backup policy, and how the name of each later one starts.
    - `trusted_access`: the trusted access role binding.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(keys(var.names), ["instance", "policy", "trusted_access"])) == 0
    error_message = one([
      for fields in [["instance", "policy", "trusted_access"]] :
      "names has no field ${nonsensitive(join(", ", setsubtract(keys(var.names), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = alltrue([for name in values(var.names) : name == null ? true : can(regex("^[^/\\s]+$", name))])
    error_message = "names holds something blank, padded or with a slash. Give each resource's short name, which is the last segment of its Resource ID."
  }

  validation {
    condition     = try(var.names.trusted_access, null) == null ? true : can(regex("^[\\w-]{1,24}$|^$|[/\\s]", var.names.trusted_access))
    error_message = "names.trusted_access is a name that Azure refuses, and only after the extension is installed. Use 1 to 24 letters, digits and hyphens."
  }

  validation {
    condition     = try(var.names.policy, null) == null ? true : can(regex("^[A-Za-z0-9-]{3,150}$|^$|[/\\s]", var.names.policy))
    error_message = "names.policy is a name that Azure refuses. Use 3 to 150 letters, digits and hyphens."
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

variable "shared_roles" {
  description = <<-EOT
    Which roles the call grants. Switch off a role that another team grants, or that several clusters share: Azure refuses a second copy.

    - `extension_on_storage_enabled`: the extension's Storage Blob Data Contributor on the storage account. On by default.
    - `vault_on_cluster_enabled`: the vault's Reader on the cluster. On by default.
    - `vault_on_account_enabled`: the vault's Storage Blob Data Reader on the storage account, which Microsoft documents. On by default.
    - `vault_on_container_enabled`: the vault's Storage Blob Data Contributor on the container, which lets it delete backups. Off by default.
    - `vault_on_snapshots_enabled`: the vault's three roles on the snapshot group. On by default.
    - `cluster_on_snapshots_enabled`: the cluster's Contributor on the snapshot group. On by default.
  EOT
  type        = map(bool)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(
      keys(var.shared_roles),
      [
        "extension_on_storage_enabled", "vault_on_cluster_enabled", "vault_on_account_enabled",
        "vault_on_container_enabled", "vault_on_snapshots_enabled", "cluster_on_snapshots_enabled",
      ],
    )) == 0
    error_message = one([
      for fields in [
        [
          "extension_on_storage_enabled", "vault_on_cluster_enabled", "vault_on_account_enabled",
          "vault_on_container_enabled", "vault_on_snapshots_enabled", "cluster_on_snapshots_enabled",
        ],
      ] :
      "shared_roles has no field ${nonsensitive(join(", ", setsubtract(keys(var.shared_roles), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }
}

variable "role_wait_seconds" {
  description = "How long new roles and trusted access get to spread before the backup instance, which checks them, is created."
  type        = number
  default     = 120
  nullable    = false

  validation {
    condition     = var.role_wait_seconds >= 0
    error_message = "role_wait_seconds is negative. Use 0 for no wait."
  }
}
