output "schedule" {
  description = "The schedule with its defaults."
  value       = var.schedule
}

output "contents" {
  description = "The contents with their defaults."
  value       = var.contents
}
