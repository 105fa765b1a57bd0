# Tells when a call must be sent although the provider sees nothing to change. Each record holds the
# time of the plan that created it, so "input == plantimestamp()" means that this plan writes it.

locals {
  # Secrets that are unknown at plan count.
  with_secrets = toset([for label, secrets in var.secrets : label if nonsensitive(can([keys(secrets)[0], true][1]))])
}

# After a failed update the provider records secrets that never arrived. "attempt" is written before they
# are sent, and "arrival" afterwards. So a plan that writes only the second follows a failure.
resource "terraform_data" "attempt" {
  for_each = local.with_secrets

  input            = plantimestamp()
  triggers_replace = sensitive(sha256(jsonencode(var.secrets[each.key])))

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "arrival" {
  for_each = local.with_secrets

  input            = plantimestamp()
  triggers_replace = terraform_data.attempt[each.key].id

  depends_on = [var.resource_ids]

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "order" {
  for_each = toset([for label, order in var.orders : label if nonsensitive(can([lower(order), true][1]))])

  input            = plantimestamp()
  triggers_replace = var.orders[each.key]

  # If one of them fails, the order still stands in the next plan.
  depends_on = [var.resource_ids]

  lifecycle {
    ignore_changes = [input]
  }
}
