output "targets" {
  description = "The targets that this plan must send again, as keys. The same at plan and at apply."
  value       = local.unsent
}

output "unrepaired" {
  description = "The targets that may lack their secrets, and that no deployment has sent since. Empty at apply."
  value       = local.unrepaired
}
