# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For checks.tf.
locals {
  metadata_is_unknown = { for at, maps in local.metadata : at => can([index([], length(maps.labels) + length(maps.annotations)), true][1]) }

  is_left_alone = {
    for element in local.own_elements : element => can([index(
      [false],
      anytrue([for key in local.other_keys : startswith(key, element)]),
    ), true][1])
  }

  # The server takes the switch as a parameter or as a flag.
  keeps_sign_in = can([index([false], anytrue([
    for key, value in var.configuration_settings :
    (key == "configs.params.server\\.disable\\.auth" && can(regex("(?i)^true$", value))) ||
    (startswith(key, "server.extraArgs") && can(regex("--disable-auth($|[^=]|=true)", value)))
  ])), true][1])
}

# For inputs.tf.
locals {
  # If the keys are unknown at plan, they are checked at apply.
  is_given = { for key, value in var.configuration_settings : key => can([lower(value), true][1]) }
}

# For targets.tf.
locals {
  has_role = { for name in local.target_names : name => nonsensitive(can([coalesce(local.targets[name].role), true][1])) }
}
