output "controllers" {
  description = "The switches with their defaults."
  value       = var.controllers
}

output "credentials" {
  description = "The credentials with every field, and null for one that is empty."
  value       = { for name, c in var.credentials : name => { for field, value in c : field => value == "" ? null : value } }
  sensitive   = true
}
