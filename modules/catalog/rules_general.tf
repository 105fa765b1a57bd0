# Rules about settings that hold for every publisher's types.

locals {
  # "a\.b.c[0]" has the steps "a\.b", ".c" and "[0]", and so two parents.
  steps   = { for key in local.keys : key => regexall("(?s)[.\\[]?(?:\\\\.|[^.\\[])+", key) }
  parents = { for key, steps in local.steps : key => [for i, step in steps : join("", slice(steps, 0, i)) if i > 0] }

  key_collision = flatten([
    for key, parents in local.parents : [
      for parent in [for path in parents : path if can(local.subject[path])] : {
        keys = [parent, key]
        message = join(" ", [
          "${local.subject[parent]} is both a value and the parent of",
          can(local.protected[parent]) || can(local.protected[key]) ? "another key," : "\"${key}\",",
          "and Helm cannot keep both. Remove one, or escape a dot that is part of a name with a backslash.",
        ])
      } if anytrue([for install in local.installs : can(install.all[parent]) && can(install.all[key])])
    ]
  ])

  key_in_both_maps = [
    for key in keys(merge([for install in local.installs : { for key, _ in install.protected : key => true if can(install.public[key]) }]...)) : {
      keys    = [key]
      message = "A protected key is also a public setting, so its value may be exposed and either may win. Remove it from configuration_settings."
    }
  ]

  # The second group could be real values in another publisher's chart.
  arm_properties = merge(
    {
      autoupgrademinorversion = "Auto-upgrade is on unless release.extension_version is set."
      autoupgrademode         = "Auto-upgrade is on unless release.extension_version is set."
      extensiontype           = "Use extension_type."
      releasenamespace        = "Use namespaces.release_namespace."
      releasetrain            = "Use release.release_train."
    },
    {
      for property, advice in {
        scope           = "Use namespaces."
        targetnamespace = "Use namespaces.target_namespace."
        version         = "Use release.extension_version."
      } : property => advice if local.entry.keys_listed
    },
  )

  arm_property = [
    for key in local.keys : {
      keys    = [key]
      message = "${local.subject[key]} is a property of the Azure resource and does nothing as a setting. ${local.arm_properties[local.bare[key]]}"
    } if can(local.arm_properties[local.bare[key]])
  ]

  # A name that ends like a secret's, unless it points to one or is a switch.
  secret_ending = "(password|passwd|passphrase|token|connectionstring|keypem|(api|access|account|encryption|licen[cs]e|private|secret|shared)key|(api|app|client|jwt|shared|webhook)secret)$"
  not_a_secret  = "(?i:existing|secretkeys|secretref|keyref)|(^|\\.)(auto)?(allow|create|disable|enable|generate|mount|require|use)[A-Z_-][^.]*$"

  keys_ending_like_secrets = [for key, _ in local.public : key if can(regex(local.secret_ending, local.bare[key]))]

  # A known "true" or "false" is no secret. An unknown value may well be one.
  probable_secrets = [
    for key in local.keys_ending_like_secrets : key
    if !can(regex(local.not_a_secret, key)) && !can(local.known_keys[key]) && anytrue([
      for settings in var.settings : can([index([false], contains(["true", "false"], lower(settings[key]))), true][1])
    ])
  ]

  public_secret = [
    for key in concat(local.entry.secrets, local.probable_secrets) : {
      keys    = [key]
      message = "${local.subject[key]} looks like a secret, and anyone who can read the extension can read public settings. Move it to configuration_protected_settings."
    } if can(local.public[key])
  ]
}
