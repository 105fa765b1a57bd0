output "findings" {
  description = "What is probably wrong, as a list of `{ rule, message }` sorted by rule."
  value       = tolist(local.findings)
}
