output "typed" {
  description = "The contents with their defaults."
  value       = var.contents
}

output "for_arm" {
  description = "The contents as ARM takes them."
  value       = local.for_arm
}

output "texts" {
  description = "What modules/internal/inputs should check."
  value       = local.texts
}

output "is_unknown" {
  description = "Whether any part is unknown at plan."
  value       = local.is_unknown
}

output "is_sensitive" {
  description = "Whether any part is sensitive."
  value       = local.is_sensitive
}

output "compared" {
  description = "What the instance `was` given and what the call asks `now`, as lists of text by field, and the fields that `differ`. All are empty with no instance."
  value       = { was = local.was, now = local.now, differ = local.changed_fields }
}

output "summary" {
  description = "What `joins` and `leaves` the backups, or for sensitive contents only the fields that it `changes`."
  value       = local.summary
}
