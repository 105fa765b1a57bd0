# Sorts what is given from what is absent, and what is known at plan from what is not. A value that is unknown counts as given.

locals {
  # Before the exact type. Empty means absent: coalesce() fails for null and "".
  written = {
    for name, c in var.configurations : name => {
      has_field = { for field, value in c : field => can([coalesce(value), true][1]) }
      is_source = { for kind, source in c : kind => can([keys(source), true][1]) if contains(local.kinds, kind) }
    }
  }

  source_has_field = {
    for name, c in var.configurations : name => {
      for kind, is_source in local.written[name].is_source :
      kind => { for field, value in c[kind] : field => can([coalesce(value), true][1]) } if is_source
    }
  }
  source_is_given = {
    for name, sources in local.sources : name => { for kind, source in sources : kind => can([keys(source)[0], true][1]) }
  }
}

locals {
  # In the exact type: the ways in which each configuration signs in, and the maps and lists that no rule can read.
  has = {
    for name, c in local.configurations : name => {
      ssh_key         = can([coalesce(var.credentials[name].ssh_private_key), true][1])
      https_key       = can([coalesce(var.credentials[name].https_key), true][1])
      vault_ssh_key   = can([c.key_vault_credentials.ssh_private_key.name, true][1])
      vault_https_key = can([c.key_vault_credentials.https_key.name, true][1])
      app             = can([c.key_vault_credentials.github_app.app_id, true][1])
      known_hosts     = can([coalesce(c.git.ssh_known_hosts), true][1])
      local_secret    = can([coalesce(c.local_auth_reference), true][1])

      unknown_kustomizations = can([index([], length(c.kustomizations)), true][1])
      no_known_identities    = can([index([0], try(length(c.oci.verification.oidc_identities), 0)), true][1])
      no_known_keys          = can([index([0], try(length(c.oci.verification.keys) * length(c.oci.verification.provider), 0)), true][1])
    }
  }

  kustomization_has = {
    for k in local.kustomizations : k.at => {
      unknown_substitute      = can([index([], length(k.typed.substitute)), true][1])
      unknown_substitute_from = can([index([], length(k.typed.substitute_from)), true][1])
      no_known_dependency     = can([index(["[]"], jsonencode(k.typed.depends_on)), true][1])

      # A known "true" or "false" is no secret. An unknown value may well be one.
      possible_secret = {
        for name, value in nonsensitive(k.typed.substitute) : name => can([index(
          [false],
          contains(["true", "false", ""], lower(value)),
        ), true][1])
      }
    }
  }

  text_is_given = { for name, texts in local.fields_by_format : name => [for text in texts : can([lower(text[2]), true][1])] }
}
