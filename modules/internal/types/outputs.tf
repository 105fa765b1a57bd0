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

  precondition {
    condition     = !issensitive(var.clusters)
    error_message = "clusters is marked sensitive as a whole, and every plan prints its keys in the extensions' addresses. Mark only the settings that must stay hidden, and pass the map through nonsensitive()."
  }
}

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
