# Decides whether an apply that did not finish may have left a target Failed. Asking Azure changes nothing, so there are only
# two excuses. Both are cases in which the provider sends the write again by itself, and reports how it went.

locals {
  is_being_created = { for target, id in var.ids : target => can([index([], id), true][1]) }
  installing       = [for target, is_new in local.is_being_created : target if is_new]

  # The first excuse: a target that cannot be created held up the records of those that were created beside it.
  install_times    = toset([for target in local.installing : var.first_attempts[target]])
  installed_beside = [for target, time in var.first_attempts : target if contains(local.install_times, time)]
  was_never_edited = { for label in local.unfinished_labels : label => try(terraform_data.settings_sent[label].triggers_replace.digest == local.digests[label], false) }

  is_doubted = anytrue([
    for label in local.unfinished_labels :
    length(setsubtract(can(var.first_attempts[label]) ? [label] : keys(var.first_attempts), local.was_never_edited[label] ? local.installed_beside : local.installing)) > 0
  ])

  # The settings were first given to a target that an earlier plan had created.
  first_sent_at      = compact([for label, _ in var.settings : try(terraform_data.settings_sent[label].triggers_replace.time, "")])
  came_after_install = length(setsubtract(local.first_sent_at, concat([plantimestamp()], values(var.first_attempts)))) > 0

  # An update may send nothing if it is for a new mark, for an unknown value, or for an import, which adds marks.
  salt_changes        = can([index([], terraform_data.salt[0].output), true][1])
  secrets_are_unknown = can([index([], jsonencode(local.secret_digests)), true][1])
  never_arrived       = can([index([], terraform_data.settings_arrived[local.unfinished_labels[0]].id), true][1])
  may_send_nothing    = local.salt_changes || local.secrets_are_unknown || (local.never_arrived && !local.came_after_install)

  # The second excuse: the call's only target gets an update.
  is_sent_again = length(var.first_attempts) == 1 && var.updating && !local.may_send_nothing

  # A caller's depends_on can put every data source off, and var.updating is then true whatever the plan does.
  must_ask = local.is_doubted && !(local.is_sent_again && local.seen_at_plan.planning)
}
