# Sorts the values that are known at plan from the others, so that a rule can read them as plain text.

locals {
  is_unknown = {
    texts  = { for field, text in merge(var.namespaces, { name = var.name }) : field => can([index([], text), true][1]) }
    trains = [for train in can(local.entry.trains) ? nonsensitive(var.release_trains) : [] : can([index([], train), true][1])]
  }

  known = {
    texts = {
      for field, text in nonsensitive(merge(var.namespaces, { name = var.name })) : field => nonsensitive(text)
      if nonsensitive(local.is_unknown.texts[field] ? false : text != null)
    }

    # A pin has no train.
    trains = compact([for i, is_unknown in local.is_unknown.trains : nonsensitive(var.release_trains[i]) if !is_unknown])
  }

  # Whether there is a key, or the type always needs one.
  has_keys = can([flatten([
    [for settings in var.settings : keys(settings)],
    values(var.protected_keys),
    [for need in try(local.entry.required, []) : need if !can(need.when)],
  ])[0], true][1])

  # By label, for each of the type's inert rules, whether its feature is on or unknown.
  may_be_on = {
    for label, settings in can(local.entry.inert) ? var.settings : {} :
    label => [for rule in local.entry.inert : nonsensitive(can([index([false], try(lower(settings[rule.when]), "") == rule.is), true][1]))]
  }
}
