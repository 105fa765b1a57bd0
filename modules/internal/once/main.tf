# Remembers that a call has wanted something, after it no longer does.

resource "terraform_data" "wants" {
  input = var.wanted

  # The time of the call's first plan.
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  # An apply can stop between a record's delete and its create. A record that a later plan creates was therefore about to become true.
  is_late = terraform_data.wants.triggers_replace != plantimestamp()

  # Always the same, but unknown, which replaces a record, in a plan that changes what is wanted.
  on_change = [var.resting_trigger][length(substr(jsonencode(terraform_data.wants.output), 0, 0))]
}

# Whether the call has ever wanted each thing.
resource "terraform_data" "kept" {
  for_each = var.wanted

  input            = tostring(each.value || (local.is_late && !var.forgets))
  triggers_replace = each.value || var.forgets ? local.on_change : var.resting_trigger

  lifecycle {
    ignore_changes = [input]
  }
}
