output "id" {
  description = "Resource ID of the extension."
  value       = module.extension.id

  precondition {
    condition     = alltrue([for name, source in local.credentials_for : try(local.source_of[name], "") == source])
    error_message = "credentials has an entry that matches no configuration, by name or by kind of source. The configurations are: ${jsonencode(local.source_of)}."
  }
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

output "configuration_ids" {
  description = "Resource IDs of the Flux configurations, by name."
  value       = { for name, configuration in azurerm_kubernetes_flux_configuration.this : name => configuration.id }
}

output "federated_subjects" {
  description = "Service accounts that may act as the workload identity, by controller."
  value       = { for controller, credential in azurerm_federated_identity_credential.controller : controller => credential.subject }
}
