output "id" {
  description = "Resource ID of the configuration. What uses it waits for the sync."
  value       = azurerm_kubernetes_flux_configuration.this.id
  depends_on  = [module.deployment]
}

output "namespace" {
  description = "Namespace that its Flux objects live in, known at plan."
  value       = coalesce(local.c.namespace, var.name)
}

output "findings" {
  description = "What is probably wrong with the call, as a list of `{ rule, message }`."
  value       = module.report.findings
}
