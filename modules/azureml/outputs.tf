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

output "cluster_id" {
  description = "Resource ID of the cluster, to attach to a workspace. What uses it waits for the extension."
  value       = module.extension.cluster_id
}

output "aks_assigned_identity_principal_id" {
  description = "Principal ID of the identity that AKS gave the extension, else null."
  value       = module.extension.aks_assigned_identity_principal_id
}
