# Rules that compare the settings with the type's file.

locals {
  allowed_values = merge({ for key in var.entry.booleans : key => ["true", "false"] }, var.entry.choices)
  known_keys     = { for key in concat(keys(local.allowed_values), var.entry.texts, var.entry.secrets) : key => true }
  open           = { for prefix in concat(var.entry.open, keys(var.entry.maps)) : prefix => true }

  # Keys that the file does not list and no other rule explains, each with
  # whether it lies where the file says that more keys exist.
  unlisted_is_open = {
    for key in local.keys : key => anytrue([for path in concat(local.parents[key], [key]) : can(local.open[path])])
    if var.entry.keys_listed && !can(local.known_keys[key]) && !can(var.entry.cli_only[key]) && !can(local.successor[key]) &&
    !can(local.arm_properties[local.bare[key]])
  }

  unknown_key = [
    for key, is_open in local.unlisted_is_open : {
      keys = [key]
      message = join(" ", [
        "${local.subject[key]} is not a setting that ${var.type} is known to read, and Azure would store it without complaint.",
        local.suggestion[key] == null || can(local.protected[key]) || can(local.protected[local.suggestion[key]])
        ? "Check it against modules/catalog/types/${var.type}.json, and if it is real add it to checks.ignore."
        : "Did you mean \"${local.suggestion[key]}\"?",
      ])
    } if(!is_open || local.nearest_key[key] != null) && !can(local.in_umbrella[key]) && !can(local.nested[key])
  ]

  # An entry that ends in a dot or a bracket retires every key below it.
  successor = merge([
    for old, new in var.entry.retired : {
      for key in local.keys : key => "${new}${trimprefix(key, old)}"
      if key == old || (contains([".", "["], substr(old, -1, 1)) && startswith(key, old))
    }
  ]...)

  retired_key = [
    for key, new in local.successor : {
      keys = [key]
      message = join(" ", [
        "${local.subject[key]} was read by older versions of ${var.type}, and current ones ignore it.",
        can(local.protected[key]) || can(local.protected[new])
        ? "See retired in modules/catalog/types/${var.type}.json for its successor."
        : "Use ${substr(new, 0, 200)}.",
      ])
    }
  ]

  # The Azure CLI leaves its own keys in Azure, so an adopted call must hold them. A value is lost only if the key
  # stands for a real one that an install lacks, and is not switched off.
  lacks_real_key = {
    for key, advice in var.entry.cli_only : key => can(local.known_keys[split(" ", advice)[0]]) && anytrue([
      for label in local.labels_of[key] :
      !can(local.installs[label].all[split(" ", advice)[0]]) && try(lower(local.known[label][key]), "") != "false"
    ]) if can(local.subject[key])
  }

  cli_leftover = [
    for key, lacks in local.lacks_real_key : {
      keys    = [key]
      message = "${local.subject[key]} is read by the Azure CLI only, so it has no effect here. Keep it if Azure already holds it, and add it to checks.ignore. Otherwise remove it."
    } if !lacks
  ]

  cli_only_key = [
    for key, real in var.entry.cli_only : {
      keys = [key]
      message = join(" ", [
        "${local.subject[key]} is read by the Azure CLI only, and the extension ignores it.",
        can(local.protected[key]) || anytrue([for word in split(" ", real) : can(local.protected[word])])
        ? "See cli_only in modules/catalog/types/${var.type}.json for what to use."
        : "Use ${real}.",
      ])
    } if lookup(local.lacks_real_key, key, false)
  ]

  invalid_value = [
    for key, allowed in local.allowed_values : {
      keys    = [key]
      message = "${local.subject[key]} has a value that ${var.type} does not know. Use one of: ${join(", ", allowed)}."
      } if can(local.public[key]) && !alltrue([
        for settings in local.known : contains([for value in allowed : lower(value)], lower(settings[key])) if can(settings[key])
    ])
  ]

  # Helm takes "null" to remove the chart's default. A value that is unknown at plan may be that.
  is_null_everywhere = {
    for key in local.keys : key => alltrue([
      for label in local.labels_of[key] : can(local.public_of[label][key]) && try(local.known[label][key], "null") == "null"
    ]) if can(var.entry.maps[key])
  }

  not_a_map = [
    for key, is_null in local.is_null_everywhere : {
      keys = [key]
      message = join(" ", compact([
        "${local.subject[key]} is a map, and the call gives it as text, which the chart cannot use.",
        can(local.protected[key]) ? "" : var.entry.maps[key] == "" ? "" : "The typed input is ${var.entry.maps[key]}.",
        "As settings, give each entry a key of its own below it, or write the values as YAML with modules/values.",
      ]))
    } if !is_null
  ]

  # For each requirement, the installs that it applies to and that fail it. A switch that is known to be off does not meet one.
  unmet = [
    for need in var.entry.required : merge(need, {
      labels = [
        for label, install in local.installs : label
        if(need.when == null ? true : try(lower(local.known[label][need.when]), "") == "true") && !anytrue([
          for key in need.any_of :
          can(install.all[key]) && !(contains(var.entry.booleans, key) && try(lower(local.known[label][key]), "") == "false")
        ])
      ]
    })
  ]

  missing_key = [
    for need in local.unmet : {
      keys = need.any_of
      message = join("", [
        "${var.type} needs ${join(" or ", [
          for key in need.any_of :
          can(local.protected[key]) ? "a protected key" : "\"${key}\"${contains(var.entry.booleans, key) ? " set to true" : ""}"
        ])}",
        need.when != null ? " when ${can(local.protected[need.when]) ? "another key" : "\"${need.when}\""} is true" : "",
        ". Add it to the settings",
        length(local.installs) > 1 ? " of ${join(", ", need.labels)}." : ".",
      ])
    } if length(need.labels) > 0
  ]
}
