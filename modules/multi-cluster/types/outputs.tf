output "clusters" {
  description = "The clusters with their defaults."
  value       = var.clusters

  precondition {
    condition     = !issensitive(var.clusters)
    error_message = "clusters is marked sensitive as a whole, and every plan prints its keys in the extensions' addresses. Mark only the settings that must stay hidden, and pass the map through nonsensitive()."
  }
}
