# After a failed update the provider records secrets that never arrived, and Azure never returns them to show that.
# So one record is written before they are sent, and one afterwards. A plan that writes only the second follows a failure.
# Each holds the time of the plan that wrote it.

locals {
  secret_digests = { for label, secrets in var.secrets : label => nonsensitive(sha256(secrets)) }
}

resource "terraform_data" "secrets_sent" {
  for_each = local.secret_digests

  input            = plantimestamp()
  triggers_replace = sensitive(try(local.secret_digests[each.key], "")) # a map that was unknown at plan may have no key at apply

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # An import or -refresh-only finds only the records that are in the state.
  sent_at = {
    for label, _ in local.secret_digests : label => terraform_data.secrets_sent[label].input
    if can([terraform_data.secrets_sent[label].input, true][1]) && !can([index([], terraform_data.secrets_sent[label].input), true][1])
  }
}

# One for each plan that sent secrets. One for each cluster would make a fleet's plan grow with the square of its size.
resource "terraform_data" "secrets_arrived" {
  for_each = toset(values(local.sent_at))

  input      = plantimestamp()
  depends_on = [var.resource_ids]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # For each plan that did not finish, the time of the later one that took over its secrets.
  taken_over_at = {
    for time in toset(values(local.sent_at)) : time => terraform_data.secrets_arrived[time].input
    if !can([index([time], try(terraform_data.secrets_arrived[time].input, time)), true][1])
  }

  # Those that this plan takes over, each with whether an install that it began is still to do.
  unfinished_plans = {
    for time, later in local.taken_over_at : time => contains([for target in var.installing : var.first_attempts[target]], time)
    if !can([index([false], later == plantimestamp()), true][1]) # an import has no time
  }
}

# var.installing is empty at apply, but the decision to send must be the same then. A data source that was read at plan is not
# read again, so this one carries the answer in its only argument. It calls no API, and exists only after a failure.
data "azurerm_client_config" "install_failed" {
  for_each = local.unfinished_plans

  timeouts {
    read = each.value ? "6m" : "5m"
  }
}

locals {
  # A caller's depends_on can put the read off until the apply. The secrets are then sent again.
  failed_installs = [
    for time, _ in local.unfinished_plans : time
    if !can([index([], data.azurerm_client_config.install_failed[time].id), true][1]) && try(data.azurerm_client_config.install_failed[time].timeouts.read, "") == "6m"
  ]

  # For each target, when its own secrets and the shared ones were sent.
  times_of = { for target, _ in var.first_attempts : target => [for label in [target, ""] : local.sent_at[label] if can(local.sent_at[label])] }

  # A failed install explains why its plan did not finish, and what that plan did install got its secrets with it.
  unsent = {
    for target, times in local.times_of : target => true
    if anytrue([
      for time in times : var.first_attempts[target] != plantimestamp() && !(var.first_attempts[target] == time && contains(local.failed_installs, time))
      if can(local.unfinished_plans[time])
    ])
  }
}
