output "attempt_ids" {
  description = "The resources that send the secrets must wait for these."
  value       = values(terraform_data.attempt)[*].id
}

output "unsent_since" {
  description = "By label, the time of the plan that changed the secrets and did not finish, or \"\"."
  value = {
    for label, _ in var.secrets : label => try(
      terraform_data.arrival[label].input == plantimestamp() && terraform_data.attempt[label].input != plantimestamp() ? terraform_data.attempt[label].input : "",
      "",
    )
  }
}

output "ordered" {
  description = "By label, whether the order is new."
  value       = { for label, _ in var.orders : label => try(terraform_data.order[label].input == plantimestamp(), false) }
}
