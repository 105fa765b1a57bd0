# Finds the values of an umbrella chart, which nests all that the extension reads under one key, such as "argo-cd".

locals {
  # The unknown public keys by their first step. A step that is a slip of a known one is no umbrella.
  below = {
    for key, is_open in local.unlisted_is_open : local.steps[key][0] => key...
    if !is_open && can(local.public[key]) && !can(local.protected[key]) && !can(local.ignored[key]) &&
    try(startswith(local.steps[key][1], "."), false)
  }

  known_without_it = {
    for step, keys in local.below : step => [
      for key in keys : key if anytrue([
        for path in concat(local.parents[key], [key]) :
        can(local.open[trimprefix(path, "${step}.")]) || (path == key && can(local.known_keys[trimprefix(path, "${step}.")]))
      ])
    ] if length(keys) > 1 && length(try(local.one_slip_from[step], [])) == 0
  }

  umbrellas   = [for step, known in local.known_without_it : step if length(known) > 1 && 2 * length(known) > length(local.below[step])]
  in_umbrella = { for key in flatten([for step in local.umbrellas : local.below[step]]) : key => true }

  umbrella_values = [
    for step in local.umbrellas : {
      keys = local.below[step]
      message = join(" ", [
        "${length(local.below[step])} keys start with \"${substr(step, 0, 200)}\", and ${var.type} knows ${length(local.known_without_it[step])} of them without it.",
        "An umbrella chart nests its values that way, but the extension does not, so none would take effect and Azure would keep them all.",
        "Give modules/values subchart = \"${substr(replace(step, "\\", ""), 0, 200)}\", or take that step off each key.",
      ])
    }
  ]
}
