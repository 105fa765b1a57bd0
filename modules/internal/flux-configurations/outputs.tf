output "configurations" {
  description = "The configurations in their exact type."
  value       = local.configurations
}

output "findings" {
  description = "What is probably wrong with them."
  value       = module.inputs.findings
}
