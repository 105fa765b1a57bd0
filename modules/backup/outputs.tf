output "id" {
  description = "Resource ID of the extension."
  value       = module.extension.id
}

output "current_version" {
  description = "Version that Azure reports as installed."
  value       = module.extension.current_version
}

output "namespace" {
  description = "Namespace that the extension runs in."
  value       = module.extension.installs_into_namespace
}

output "findings" {
  description = "What is probably wrong with the call, as a list of `{ rule, message }`."
  value       = module.extension.findings
}

output "principal_id" {
  description = "Principal ID of the extension's identity, for access to further storage accounts."
  value       = module.extension.aks_assigned_identity_principal_id
}

output "backup_policy_id" {
  description = "Resource ID of the backup policy."
  value       = azurerm_data_protection_backup_policy_kubernetes_cluster.this.id
}

output "backup_instance_id" {
  description = "Resource ID of the backup instance."
  value       = azurerm_data_protection_backup_instance_kubernetes_cluster.this.id
}
