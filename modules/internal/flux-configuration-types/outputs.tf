output "inputs" {
  description = "The three, with their defaults."
  value       = { git = var.git, oci = var.oci, key_vault_credentials = var.key_vault_credentials }
}
