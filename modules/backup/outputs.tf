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
  value       = concat(module.extension.findings, module.report.findings)
}

output "principal_id" {
  description = "The same as `aks_assigned_identity_principal_id`, for access to further storage accounts."
  value       = module.extension.aks_assigned_identity_principal_id
}

output "backup_policy_id" {
  description = "Resource ID of the policy that the instance uses. Null if backups are off."
  value       = local.policy_id

  # So that a -target on whatever uses it is refused too. A later policy exists only after the deployment.
  depends_on = [module.guard, module.deployment]
}

output "backup_instance_id" {
  description = "Resource ID of the backup instance. What uses it waits for a change of its contents or its policy too. Null if backups are off."
  value       = local.instance_id
  depends_on  = [module.guard, module.deployment]
}

output "protection_state" {
  description = "What Azure says of the instance: `ProtectionConfigured` means protected. A new one is `ConfiguringProtection` until a later refresh. Null if backups are off, or before azurerm 4.54."
  value       = local.protection_state
  depends_on  = [module.guard]
}

output "aks_assigned_identity_principal_id" {
  description = "Principal ID of the identity that AKS gave the extension, else null."
  value       = module.extension.aks_assigned_identity_principal_id
}
