output "verdict" {
  description = "For a precondition of the caller's, which is checked again at apply: whether no finding is an error, and their text."

  # The time is unknown at plan. An output that is wholly known then is not evaluated again at apply.
  value = { passed = local.at_plan.is_clear.error, message = try(local.texts.error, "None."), time = timestamp() }
}

output "findings" {
  description = "The given findings, without those that are ignored."
  value       = local.findings
}
