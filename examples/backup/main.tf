variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "cluster_principal_id" {
  description = "Principal ID of the cluster's identity."
  type        = string
}

variable "vault" {
  description = "An existing backup vault with a system-assigned identity."
  type        = object({ id = string, location = string, principal_id = string })
}

variable "storage_container_id" {
  description = "Resource ID of a blob container for this cluster alone."
  type        = string
}

variable "snapshot_resource_group_id" {
  description = "Resource ID of the resource group for snapshots."
  type        = string
}

variable "role_wait_seconds" {
  description = "How long new roles get to spread."
  type        = number
  default     = 120
}

module "backup" {
  source = "../../modules/backup"

  cluster_id                 = var.cluster_id
  cluster_principal_id       = var.cluster_principal_id
  vault                      = var.vault
  storage_container_id       = var.storage_container_id
  snapshot_resource_group_id = var.snapshot_resource_group_id
  role_wait_seconds          = var.role_wait_seconds
}

output "backup_instance_id" {
  description = "Resource ID of the backup instance."
  value       = module.backup.backup_instance_id
}

output "protection_state" {
  description = "What Azure says of the backup instance."
  value       = module.backup.protection_state
}
