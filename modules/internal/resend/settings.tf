# Notices that the last apply which changed the settings did not finish. One record follows the settings before they are sent,
# and one afterwards, so a plan changes both or neither. If it changes only one, the last apply stopped between the two.
# Both are updated in place, so that an edit destroys nothing.

locals {
  sensitive_count = length(flatten([
    for settings in var.settings : [for value in settings : true if issensitive(value) || issensitive(settings)]
  ]))
}

# A plan prints the digests, which without a salt could confirm a guess at a sensitive value.
resource "terraform_data" "salt" {
  count = min(1, length(var.settings))

  # Changes if a setting gets a new mark, or is unknown. Either can plan an update that sends nothing.
  input            = nonsensitive("${local.sensitive_count} sensitive${substr(jsonencode(var.settings), 0, 0)}")
  triggers_replace = sensitive(uuid())

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  salt    = try(terraform_data.salt[0].triggers_replace, "")
  digests = { for label, settings in var.settings : label => nonsensitive(substr(sha256("${local.salt}${jsonencode(settings)}"), 0, 16)) }
}

resource "terraform_data" "settings_sent" {
  for_each = local.digests

  input = try(local.digests[each.key], "") # a map that was unknown at plan may have no key at apply

  # When the label's settings were first sent, and what they were.
  triggers_replace = { time = plantimestamp(), digest = try(local.digests[each.key], "") }

  depends_on = [var.first_attempts]

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

resource "terraform_data" "settings_arrived" {
  for_each = local.digests

  input      = try(local.digests[each.key], "")
  depends_on = [var.ids]
}

locals {
  # Empty at apply, when nothing is unknown any more.
  unfinished_labels = [for label, _ in var.settings : label if local.sent_changes[label] != local.arrived_changes[label]]
}
