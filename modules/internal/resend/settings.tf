# If Azure stores an update and Helm then fails, Azure agrees with the call, and the provider plans nothing more. So one record
# follows the settings before they are sent, and one afterwards. A plan that changes only the second follows a failure.
# They are updated in place, so that an edit destroys nothing.

# A plan prints the digests, which without this could confirm a guess at a sensitive value.
resource "terraform_data" "salt" {
  count = min(1, length(var.settings))

  triggers_replace = sensitive(uuid())

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  setting_digests = { for label, settings in var.settings : label => nonsensitive(substr(sha256("${try(terraform_data.salt[0].triggers_replace, "")}${settings}"), 0, 16)) }
}

resource "terraform_data" "settings_sent" {
  for_each = local.setting_digests

  input = try(local.setting_digests[each.key], "") # a map that was unknown at plan may have no key at apply
}

resource "terraform_data" "settings_arrived" {
  for_each = local.setting_digests

  input      = try(local.setting_digests[each.key], "")
  depends_on = [var.resource_ids]
}

locals {
  edited = [for label, _ in var.settings : label if can([index([], terraform_data.settings_sent[label].output), true][1])]
  behind = setsubtract([for label, _ in var.settings : label if can([index([], terraform_data.settings_arrived[label].output), true][1])], local.edited)

  # The targets whose last update did not finish, and which this plan neither edits nor creates.
  unconfirmed = setsubtract(contains(local.behind, "") ? keys(var.first_attempts) : local.behind, concat(local.edited, var.installing))

  # The provider sends an update that Azure refused again by itself. A plan cannot tell which targets it changes, so
  # among several that counts only if no new edit explains the change.
  has_new_edit = length(local.edited) > 0 || contains(concat(values(local.sent_at), values(var.first_attempts)), plantimestamp())
  is_retried   = var.updating && (length(var.first_attempts) == 1 || !local.has_new_edit)
}
