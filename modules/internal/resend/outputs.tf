output "sent_ids" {
  description = "The targets must wait for these."
  value       = concat(values(terraform_data.secrets_sent)[*].id, values(terraform_data.settings_sent)[*].id)
}

output "unsent" {
  description = "The targets whose secrets may not have arrived, as keys. The same at plan and at apply."
  value       = local.unsent
}

output "secrets_resent_at" {
  description = "By target, the times of the plans that took over secrets which an update had failed to send."
  value       = { for target, times in local.times_of : target => [for time in times : local.taken_over_at[time] if can(local.taken_over_at[time])] }
}

output "unconfirmed" {
  description = "The targets whose last update did not finish, and which this plan does not edit. Empty at apply."
  value       = sort(local.unconfirmed)
}

output "unfinished" {
  description = "Those of `unconfirmed` that the provider would leave as they are."
  value       = length(local.unconfirmed) == 0 ? [] : local.is_retried ? [] : sort(local.unconfirmed)
}

output "ordered" {
  description = "By label, whether the order is new."
  value       = { for label, _ in var.orders : label => try(terraform_data.order[label].input == plantimestamp(), false) }
}
