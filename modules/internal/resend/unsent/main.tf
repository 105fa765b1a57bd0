# Decides which targets may lack their secrets, after a plan that sent secrets did not finish.

locals {
  # By target, when its own secrets and the shared ones were sent. A target whose protected map is empty has nothing to send again.
  sent_at = {
    for target, _ in var.first_attempts : target => sort([
      for label in [target, ""] : var.secrets[label].sent_at if can(local.may_have_secrets[label])
    ])
    if try(local.may_have_secrets[target], false) || try(local.may_have_secrets[""], false)
  }

  # An install sends the secrets itself. One that is still to do also explains why its plan did not finish.
  unsent = {
    for target, times in local.sent_at : target => true
    if var.first_attempts[target] != plantimestamp() && anytrue([
      for time, plan in var.plans : plan.is_newly_noticed && !(plan.still_installs && var.first_attempts[target] == time)
      if contains(times, time)
    ])
  }
}

# Written once the deployments are green. Until then the doubt stands, also if deployments are turned off.
resource "terraform_data" "repaired" {
  for_each = toset(keys(var.plans))

  depends_on = [var.after]
}

locals {
  # A later change of either map sends both. But a target's own secrets can hide a change of the shared ones, which then sends nothing.
  deciding_times = {
    for target, times in local.sent_at :
    target => concat([reverse(times)[0]], try(local.may_have_secrets[target], false) ? [var.secrets[target].sent_at] : [])
    if !contains(var.installing, target)
  }

  unrepaired = [
    for target, times in local.deciding_times : target
    if anytrue([
      for time in times : try(local.is_unrepaired[time] && (!var.plans[time].is_newly_noticed || can(local.unsent[target])), false)
    ])
  ]
}
