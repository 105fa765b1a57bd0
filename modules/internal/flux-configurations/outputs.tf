output "configurations" {
  description = "The configurations in their exact type."
  value       = local.configurations

  precondition {
    condition     = !issensitive(var.configurations)
    error_message = "configurations is marked sensitive as a whole, and every plan prints its keys in the configurations' addresses. Mark only the values that must stay hidden, and pass the map through nonsensitive()."
  }
}

output "findings" {
  description = "What is probably wrong with them."
  value       = module.inputs.findings
}
