output "id" {
  description = "Resource ID of the extension."
  value       = module.extension.id

  # So that a -target on whatever uses it is guarded too.
  depends_on = [module.guard]
}

output "current_version" {
  description = "Version that Azure reports as installed."
  value       = module.extension.current_version
  depends_on  = [module.guard]
}

output "namespace" {
  description = "Namespace that the extension runs in."
  value       = module.extension.installs_into_namespace
  depends_on  = [module.guard]
}

output "findings" {
  description = "What is probably wrong with the call, as a list of `{ rule, message }`."
  value       = module.extension.findings
}

output "aks_assigned_identity_principal_id" {
  description = "Principal ID of the identity that AKS gave the extension, else null."
  value       = module.extension.aks_assigned_identity_principal_id
}
