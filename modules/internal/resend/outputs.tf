output "sent_ids" {
  description = "The targets must wait for these."
  value       = concat(values(terraform_data.secrets_sent)[*].id, values(terraform_data.settings_sent)[*].id)
}

output "unsent" {
  description = "The targets whose secrets may not have arrived, as keys. The same at plan and at apply."
  value       = local.unsent
}

output "unconfirmed" {
  description = "The targets whose last update did not finish, and which this plan does not edit. Empty at apply."
  value       = sort(local.unconfirmed)
}

output "unfinished" {
  description = "Those of `unconfirmed` that the provider would leave as they are."
  value       = length(local.unconfirmed) == 0 ? [] : local.is_retried ? [] : sort(local.unconfirmed)
}

output "resends" {
  description = "The targets that a deployment must send whole, for an order or for their secrets, as keys."
  value       = merge(local.unsent, { for target in local.ordered : target => true })
}
