output "sent_ids" {
  description = "The targets must wait for these."
  value       = concat(values(terraform_data.secrets_sent)[*].id, values(terraform_data.settings_sent)[*].id)
}

output "resends" {
  description = "The targets that a deployment must send whole, for an order or for their secrets, as keys. The same at plan and at apply."
  value       = merge(local.unsent, { for target in local.ordered : target => true })
}

output "stuck" {
  description = "For a caller with no deployment: the targets whose secrets may not have arrived, and which this plan neither edits nor creates. Each has whether those secrets came with its first attempt. Empty at apply."
  value = {
    for target in local.unfinished_labels : target => var.first_attempts[target] == local.sent_at[target]
    if can(local.unsent[target]) && !local.sent_changes[target] && !contains(local.installing, target)
  }
}
