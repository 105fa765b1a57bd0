# Sorts the values that are known at plan from the others, so that a rule can read them as plain text.

locals {
  has_unknown = { for label, settings in var.settings : label => can([index([], jsonencode(settings)), true][1]) }

  is_unknown = {
    for label, settings in var.settings :
    label => { for key, value in local.has_unknown[label] ? nonsensitive(settings) : {} : key => can([index([], value), true][1]) }
  }

  # A null counts as an empty text.
  known = {
    for label, settings in var.settings :
    label => {
      for key, value in nonsensitive(settings) : key => nonsensitive(value == null ? "" : value)
      if !try(local.is_unknown[label][key], false)
    }
  }
}
