output "verdict" {
  description = "For a precondition of the caller's, which is checked again at apply: whether no finding is an error, and their text."
  value       = { passed = !local.found.error, message = try(local.texts.error, "None.") }
}

output "findings" {
  description = "The given findings, without those that are ignored."
  value       = local.findings
}
