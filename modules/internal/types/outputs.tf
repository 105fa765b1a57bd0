output "schedule" {
  description = "The schedule with its defaults."
  value       = var.schedule
}

output "contents" {
  description = "The contents with their defaults."
  value       = var.contents
}

output "clusters" {
  description = "The clusters with their defaults."
  value       = var.clusters
}

output "sso" {
  description = "The sign-in with its defaults, or null."
  value       = var.sso
}
