# Finds a secret among the public settings: as a whole value, or as a line of one. Both rules let a pointer through.

locals {
  # A value that only says where a secret is. A hash such as bcrypt's has a second dollar sign, and base64 has capitals, so neither fits.
  pointer = "^(?:${join("|", [
    "\\$[\\w.-]+(?::[\\w.-]+)?",                          # Argo CD's $key and $secret:key
    "\\$\\(\\w+\\)|[$%]?\\{.*\\}|%\\w+%|<.+>",            # a variable or a placeholder
    ".*\\{\\{.+\\}\\}.*",                                 # a template
    "/[a-z]+(?:/[\\w.-]+)*|[a-z_.-]+(?:/[a-z0-9_.#-]+)+", # a path, on a disk or in a secret store
    "(?:ref\\+\\w+|file)://.+|vault:.+|@Microsoft\\.KeyVault\\(.+|https://[\\w-]+\\.vault\\.azure\\.net/.+",
  ])})$"

  # A name that says that its value points to a secret, is encrypted, or is a switch. In a manifest's spec, secretKey names a key of a Secret.
  not_a_secret = "(?i:existing|secretkeys|secretref|keyref|encrypteddata)|(^|\\.)spec\\.(.*\\.)?secretKey$|(^|\\.)(auto)?(allow|create|disable|enable|generate|mount|require|use)[A-Z_-][^.]*$"

  secret_ending = "(password|passwd|passphrase|token|connectionstring|keypem|keydata|(api|access|account|cert|encryption|licen[cs]e|private|secret|shared)key|(api|app|client|jwt|shared|webhook)secret)$"

  keys_of_secrets = setunion(var.entry.secrets, [
    for key, _ in local.public : key
    if anytrue([for prefix in var.entry.secret_prefixes : startswith(key, prefix)]) ||
    (can(regex(local.secret_ending, local.bare[key])) && !can(regex(local.not_a_secret, key)) && !can(local.known_keys[key]))
  ])

  # The first thing that each message says to do.
  let_through = {
    for key, _ in local.public : key => "If it is no secret, let this one key through: ${
      can(local.protected[key]) || length(key) > 200 ? "add it to checks.ignore" : "checks = { ignore = [${jsonencode(key)}] }"
    }."
  }

  # A known "true" or "false" is no secret, and nor is "moved", which the message asks for. An unknown value may well be one.
  public_secret = [
    for key in local.keys_of_secrets : {
      keys = [key]
      message = join(" ", [
        "${local.subject[key]} looks like a secret, and anyone who can read the extension can read public settings.",
        local.let_through[key],
        "A secret that was never applied goes in configuration_protected_settings.",
        "If it was applied, Azure keeps the key and later plans would print its value: first set it to sensitive(\"moved\") and apply, then rotate the secret and give the new one as a protected setting.",
      ])
      } if can(local.public[key]) && anytrue([
        for label, public in local.public_of : can(public[key]) &&
        !can(regex("(?i:^(true|false|moved|)$)|${local.pointer}", local.known[label][key]))
    ])
  ]

  # A line such as "clientSecret: abc123…" in a value of several lines. It gives the name, and the value without quotes or a comment.
  secret_line = "(?im)^[ \\t-]*\"?([\\w.-]*(?:password|passwd|passphrase|token|bindpw|(?:api|access|account|private|secret|shared)[_-]?key|(?:api|app|client|jwt|shared|webhook)[_-]?secret))\"?[ \\t]*[:=][ \\t]*[\"']?([^\\s\"'|>#][^\\s\"']{7,}.*?)[\"',;]*(?:[ \\t]+#.*)?[ \\t\\r]*$"

  inline_secret = flatten([
    for settings in local.known : [
      for key, value in settings : {
        keys = [key]
        message = join(" ", compact([
          "${local.subject[key]} has a line that looks like a secret, and anyone who can read the extension can read public settings.",
          local.let_through[key],
          startswith(key, "extraObjects[") ? "If modules/argocd wrote that element, ignore the rule instead, since the module leaves an ignored element to you." : "",
          "Otherwise rotate the secret, and refer to a protected setting there if the chart can, as Argo CD does with $name.",
        ]))
      }
      if anytrue([
        for line in strcontains(value, "\n") ? regexall(local.secret_line, value) : [] :
        !can(regex(local.pointer, line[1])) &&
        !can(regex(local.not_a_secret, "${can(regex("(?m)^\\s*spec:", value)) ? "spec." : ""}${line[0]}"))
      ])
    ]
  ])
}
