output "typed" {
  description = "The schedule with its defaults."
  value       = var.schedule
}

output "known_rules" {
  description = "The retention rules, or none if their number is unknown at plan."
  value       = local.rules_are_unknown ? [] : var.schedule.retention_rules
}

output "repeats" {
  description = "When backups start and how often they repeat, in ISO 8601."
  value       = local.repeats
}

output "has_vault_tier" {
  description = "Whether backups are copied into the vault, which azurerm cannot express."
  value       = local.has_vault_tier
}

output "asked" {
  description = "The schedule as text, by input."
  value       = local.asked_texts
}

output "held" {
  description = "The first policy as the same texts. Empty while there is none."
  value       = local.held_texts
}

output "for_arm" {
  description = "The properties of a policy with this schedule, as ARM takes them."
  value       = local.policy
}

output "findings" {
  description = "What is probably wrong with the schedule."
  value       = local.findings
}
