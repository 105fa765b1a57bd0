# Indexes the keys of the settings, for the rules in the other files.
#
# can(set[key]) asks whether a map has a key. contains() and lookup() walk their
# whole argument on every call, which would make the rules quadratic.
#
# No message holds a setting's value, since it may be sensitive.

locals {
  public_of = { for label, settings in var.settings : label => { for key in nonsensitive(keys(settings)) : key => true } }
  protected_of = {
    for label, _ in var.settings : label => { for key in toset(try(nonsensitive(var.protected_keys[label]), [])) : key => true }
  }

  installs = {
    for label, public in local.public_of :
    label => { public = public, protected = local.protected_of[label], all = merge(public, local.protected_of[label]) }
  }

  public    = merge(values(local.public_of)...)
  protected = merge(values(local.protected_of)...)
  keys      = keys(merge(local.public, local.protected))
  bare      = { for key in local.keys : key => replace(lower(key), "/[^a-z0-9]/", "") }

  labels_of = transpose({ for label, install in local.installs : label => keys(install.all) })

  # How a message refers to each key of the call.
  subject = {
    for key in local.keys :
    key => can(local.protected[key]) ? "A protected key" : length(key) > 200 ? "\"${substr(key, 0, 200)}…\"" : "\"${key}\""
  }

  # Ends a message about a key that only some installs have.
  where = {
    for key, labels in local.labels_of :
    key => " It is set for ${join(", ", slice(labels, 0, min(5, length(labels))))}${length(labels) > 5 ? " and others" : ""}."
    if length(labels) < length(local.installs)
  }

  # Each rule gives a list of { keys, message }.
  rules = {
    altered_value    = local.altered_value
    arm_property     = local.arm_property
    cli_leftover     = local.cli_leftover
    cli_only_key     = local.cli_only_key
    inline_secret    = local.inline_secret
    invalid_value    = local.invalid_value
    key_collision    = local.key_collision
    key_in_both_maps = local.key_in_both_maps
    missing_key      = local.missing_key
    public_secret    = local.public_secret
    retired_key      = local.retired_key
    nested_key       = local.nested_key
    not_a_map        = local.not_a_map
    umbrella_values  = local.umbrella_values
    unescaped_dot    = local.unescaped_dot
    unknown_key      = local.unknown_key
  }

  ignored = { for word in toset(nonsensitive(compact(var.ignore))) : word => true }
}
