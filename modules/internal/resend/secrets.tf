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
  unfinished_plans = [for time in local.sending_plans : time if !local.arrival[time].is_old]
}

module "unsent" {
  source = "./unsent"
  count  = alltrue(values(local.arrival)[*].is_in_time) ? 0 : 1

  plans = {
    for time, arrival in local.arrival : time => {
      is_newly_noticed = !arrival.is_old
      still_installs   = lookup(local.seen_at_plan, "still installing since ${time}", false)
    } if !arrival.is_in_time
  }

  secrets        = { for label, time in local.sent_at : label => { sent_at = time, digest = local.secret_digests[label] } }
  first_attempts = var.first_attempts
  installing     = local.installing
  after          = var.read.after
}
