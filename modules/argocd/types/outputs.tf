output "sso" {
  description = "The sign-in with its defaults, or null."
  value       = var.sso
}

output "target_clusters" {
  description = "The input, in its exact type."
  value       = var.target_clusters
}

output "this_cluster" {
  description = "The input, in its exact type."
  value       = var.this_cluster
}

output "root_application" {
  description = "The first Application with its defaults, or null."
  value       = var.root_application
}
