# Decides whether an apply that did not finish may have left a target Failed. Asking Azure changes nothing, so there are only
# two excuses. Both are cases in which the provider sends the write again by itself, and reports how it went.

locals {
  installing = [for target, is_new in local.is_being_created : target if is_new]

  # The first excuse: a target that cannot be created held up the records of those that were created beside it.
  install_times    = toset([for target in local.installing : var.first_attempts[target]])
  installed_beside = [for target, time in var.first_attempts : target if contains(local.install_times, time)]
  was_never_edited = {
    for label in local.unfinished_labels :
    label => try(terraform_data.settings_sent[label].triggers_replace.digest == local.digests[label], false)
  }

  is_doubted = anytrue([
    for label in local.unfinished_labels :
    length(setsubtract(
      can(var.first_attempts[label]) ? [label] : keys(var.first_attempts),
      local.was_never_edited[label] ? local.installed_beside : local.installing,
    )) > 0
  ])

  # The settings were first given to a target that an earlier plan had created.
  first_sent_at      = compact([for label, _ in var.settings : try(terraform_data.settings_sent[label].triggers_replace.time, "")])
  came_after_install = length(setsubtract(local.first_sent_at, concat([plantimestamp()], values(var.first_attempts)))) > 0

  may_send_nothing = local.salt_changes || local.secrets_are_unknown || (local.never_arrived && !local.came_after_install)

  # The second excuse: the call's only target gets an update.
  is_sent_again = length(var.first_attempts) == 1 && var.updating && !local.may_send_nothing

  # A caller's depends_on can put every data source off, and var.updating is then true whatever the plan does.
  must_ask = local.is_doubted && !(local.is_sent_again && local.seen_at_plan.planning)
}
