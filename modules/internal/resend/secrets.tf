# Notices secrets that may not have arrived. After a failed update the provider records them as sent, and Azure never returns
# them to show otherwise. So one record is written before they are sent, and one afterwards. Each holds the time of its plan.

locals {
  secret_digests = { for label, secrets in var.secrets : label => nonsensitive(sha256(secrets)) }
}

resource "terraform_data" "secrets_sent" {
  for_each = local.secret_digests

  input            = plantimestamp()
  triggers_replace = sensitive(try(local.secret_digests[each.key], "")) # a map that was unknown at plan may have no key at apply

  depends_on = [var.first_attempts]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  sent_at = {
    for label, _ in var.secrets : label => try(terraform_data.secrets_sent[label].input, plantimestamp()) if !local.lacks_sent_record[label]
  }
  sending_plans = toset(values(local.sent_at))
}

# One for each plan that sent secrets. One for each cluster would make a fleet's plan grow with the square of its size.
resource "terraform_data" "secrets_arrived" {
  for_each = local.sending_plans

  input      = plantimestamp()
  depends_on = [var.ids]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  arrived_at       = { for time in local.sending_plans : time => try(terraform_data.secrets_arrived[time].input, time) }
  unfinished_plans = [for time in local.sending_plans : time if !local.arrived_in_the_past[time]]

  # Those that did not finish at the time, whenever a later plan noticed.
  late_plans = toset([for time, later in local.arrived_at : time if(local.lacks_arrived_record[time] ? false : later != time)])

  at_risk = {
    for target, first_attempt in length(local.late_plans) > 0 ? var.first_attempts : {} : target => first_attempt
    if try(local.may_have_secrets[target], false) || try(local.may_have_secrets[""], false)
  }

  # An install sends the secrets itself. One that is still to do also explains why its plan did not finish.
  unsent = {
    for target, first_attempt in local.at_risk : target => true
    if anytrue([
      for time in local.unfinished_plans :
      first_attempt != plantimestamp() && !(first_attempt == time && local.seen_at_plan["still installing since ${time}"])
      if contains([try(local.sent_at[target], ""), try(local.sent_at[""], "")], time)
    ])
  }
}

# Written once the deployments have repaired a plan that did not finish. Until then the doubt stands, also if deployments are turned off.
resource "terraform_data" "secrets_repaired" {
  for_each = local.late_plans

  depends_on = [var.read]
}

locals {
  # A later change of either map sends both.
  last_sent_at = {
    for target, _ in local.at_risk : target => reverse(sort([try(local.sent_at[target], ""), try(local.sent_at[""], "")]))[0]
  }

  unrepaired = [
    for target, time in local.last_sent_at : target
    if try(local.is_unrepaired[time], false) && !try(local.is_being_created[target], false) &&
    try(local.arrived_in_the_past[time] || can(local.unsent[target]), false)
  ]
}
