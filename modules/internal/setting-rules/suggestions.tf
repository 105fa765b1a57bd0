# Finds what a key that the type's file does not list was meant to be.

locals {
  first_step  = { for key, _ in local.unlisted_is_open : key => try(local.steps[key][0], key) }
  known_words = keys(merge(local.known_keys, local.open))
}

module "spelling" {
  source = "../spelling"

  words = concat(keys(local.first_step), values(local.first_step))
  known = local.known_words
}

locals {
  one_slip_from = module.spelling.one_slip_from
  nearest_key   = { for key, _ in local.first_step : key => try([for word in local.one_slip_from[key] : word if can(local.known_keys[word])][0], null) }

  # Failing that, a known key that lost its first step, or an open prefix that the first step is near.
  keys_by_tail = { for word in local.known_words : replace(word, "/^[^.]*\\./", "") => word... if length(local.first_step) > 0 }

  suggestion = {
    for key, step in local.first_step : key => local.nearest_key[key] != null ? local.nearest_key[key] : try(
      local.keys_by_tail[key][0],
      "${[for word in local.one_slip_from[step] : word if can(local.open[word])][0]}${trimprefix(key, step)}",
      null,
    )
  }
}
