output "one_slip_from" {
  description = "For each word, the known ones that are at most one slip away, the nearest first."
  value = {
    for word in toset(var.words) :
    word => flatten([for short in try(local.shortenings.given[word], []) : local.known_by_shortening[short] if can(local.known_by_shortening[short])])
  }
}

output "bare" {
  description = "Each word and each known one, in lower case and without separators."
  value       = local.bare
}
