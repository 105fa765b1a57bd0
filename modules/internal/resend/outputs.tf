output "sent_ids" {
  description = "The targets must wait for these."
  value = concat(
    values(terraform_data.secrets_sent)[*].id,
    values(terraform_data.settings_sent)[*].id,
    try(module.orders[0].seen_ids, []),
  )
}

output "resends" {
  description = "The targets that a deployment must send whole, each with whether that is for its secrets or only for an order. The same at plan and at apply."
  value       = merge({ for target in try(module.orders[0].ordered, []) : target => false }, try(module.unsent[0].targets, {}))
}

output "ordered_at" {
  description = "For each target with an order, when its text was first seen, or \"\" if that is not known."
  value       = try(module.orders[0].ordered_at, {})
}

output "unrepaired" {
  description = "The targets whose secrets may not have arrived, and which no deployment has sent since. Empty at apply."
  value       = try(module.unsent[0].unrepaired, [])
}

output "stuck" {
  description = "For Flux configurations, which no deployment sends: the targets whose secrets may not have arrived, and which this plan neither edits nor creates. Each has whether those secrets came with its first attempt. Empty at apply."
  value = {
    for target in local.unfinished_labels : target => var.first_attempts[target] == local.sent_at[target]
    if can(module.unsent[0].targets[target]) && !local.sent_changes[target] && !contains(local.installing, target)
  }
}
