output "id" {
  description = "Resource ID of the extension. What uses it waits for the extension, and not for the configurations."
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

output "configuration_ids" {
  description = "Resource IDs of the Flux configurations, by name."
  value       = { for name, configuration in azurerm_kubernetes_flux_configuration.this : name => configuration.id }

  # So that a -target on whatever uses it is refused too.
  depends_on = [module.guard]
}

output "federated_subjects" {
  description = "Service accounts that may act as the workload identity, by controller."
  value       = module.identity.subjects
}

output "aks_assigned_identity_principal_id" {
  description = "Principal ID of the identity that AKS gave the extension, else null."
  value       = module.extension.aks_assigned_identity_principal_id
}
