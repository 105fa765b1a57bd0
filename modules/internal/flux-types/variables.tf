variable "configurations" {
  description = "Flux configurations by name. modules/flux and modules/flux-configuration describe the fields."
  type = map(object({
    namespace                         = optional(string)
    scope                             = optional(string, "namespace")
    continuous_reconciliation_enabled = optional(bool, true)
    sync_interval_in_seconds          = optional(number, 600)
    timeout_in_seconds                = optional(number, 600)
    local_auth_reference              = optional(string)
    git = optional(object({
      url             = string
      reference_type  = optional(string, "branch")
      reference_value = optional(string)
      provider        = optional(string)
      ssh_known_hosts = optional(string)
      https_user      = optional(string) # flux-configuration only
      https_ca_cert   = optional(string) # flux-configuration only
    }))
    bucket = optional(object({
      url         = string
      name        = string
      tls_enabled = optional(bool, true)
    }))
    blob = optional(object({
      container_url              = string
      managed_identity_client_id = optional(string)
    }))
    oci = optional(object({ # flux-configuration only
      url                       = string
      tag                       = optional(string)
      semver                    = optional(string)
      digest                    = optional(string)
      workload_identity_enabled = optional(bool, false)
      service_account_name      = optional(string)
      insecure_enabled          = optional(bool, false)
      layer_selector = optional(object({
        media_type = optional(string)
        operation  = optional(string, "extract")
      }))
      verification = optional(object({
        provider        = optional(string, "cosign")
        keys            = optional(map(string), {})
        oidc_identities = optional(list(object({ issuer = string, subject = string })), [])
      }))
    }))
    key_vault_credentials = optional(object({ # flux-configuration only
      key_vault_id    = string
      https_key       = optional(object({ name = string, version = optional(string) }))
      ssh_private_key = optional(object({ name = string, version = optional(string) }))
      github_app = optional(object({
        app_id          = string
        installation_id = string
        private_key     = object({ name = string, version = optional(string) })
        base_url        = optional(string)
      }))
    }))
    kustomizations = map(object({
      path                       = optional(string)
      depends_on                 = optional(list(string), [])
      garbage_collection_enabled = optional(bool, false)
      recreating_enabled         = optional(bool, false)
      wait_enabled               = optional(bool, true)
      sync_interval_in_seconds   = optional(number, 600)
      retry_interval_in_seconds  = optional(number, 600)
      timeout_in_seconds         = optional(number, 600)
      substitute                 = optional(map(string), {})
      substitute_from = optional(list(object({
        kind     = string
        name     = string
        optional = optional(bool, false)
      })), [])
    }))
  }))
  nullable = false

  validation {
    condition     = alltrue([for c in var.configurations : length(c.kustomizations) > 0])
    error_message = "A configuration has no kustomization, so it would apply nothing. Add one, such as kustomizations = { all = {} } for the whole source."
  }

  # Even modules/flux-configuration creates the configuration through azurerm.
  validation {
    condition     = alltrue([for name, _ in var.configurations : can(regex("^[a-z0-9]([a-z0-9-]{0,28}[a-z0-9])?$", name))])
    error_message = "A configuration has a name that azurerm refuses. Use 1 to 30 lower-case letters, digits and inner hyphens: ${nonsensitive(join(", ", [for name, _ in var.configurations : name if !can(regex("^[a-z0-9]([a-z0-9-]{0,28}[a-z0-9])?$", name))]))}."
  }

  # The Azure CLI has the same limit.
  validation {
    condition = alltrue(flatten([
      for key, c in var.configurations :
      [for name, _ in c.kustomizations : can(regex("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$", name)) && length("${key}${name}") <= 62]
    ]))
    error_message = "A kustomization has a name that Azure refuses. Use lower-case letters, digits and inner hyphens, and at most 62 together with its configuration's name: ${nonsensitive(join(", ", flatten([
      for key, c in var.configurations : [
        for name, _ in c.kustomizations : "${key}/${name}"
        if !can(regex("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$", name)) || length("${key}${name}") > 62
      ]
    ])))}."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        for name, k in c.kustomizations : [for other in k.depends_on : other != name && contains(keys(c.kustomizations), other)]
      ]
    ]))
    error_message = "A depends_on names no other kustomization of the same configuration, so Flux would wait for ever. Correct: ${join(", ", flatten([for key, c in var.configurations : [for name, k in c.kustomizations : [for other in k.depends_on : "${key}/${name} -> ${other}" if other == name || !contains(keys(c.kustomizations), other)]]]))}."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        contains(["namespace", "cluster"], lower(c.scope)),
        [
          for git in c.git[*] :
          contains(["branch", "tag", "semver", "commit"], lower(git.reference_type)) &&
          contains(["generic", "azure", "github"], lower(coalesce(git.provider, "generic")))
        ],
        [for k in c.kustomizations : [for from in k.substitute_from : can(regex("(?i)^(configmap|secret)$", from.kind))]],
      ]
    ]))
    error_message = "A configuration has a word that Azure does not know. scope is namespace or cluster. git.reference_type is branch, tag, semver or commit. git.provider is Generic, Azure or GitHub. A kind in substitute_from is ConfigMap or Secret."
  }

  validation {
    condition = alltrue([
      for seconds in flatten([
        for c in var.configurations : [
          c.sync_interval_in_seconds,
          c.timeout_in_seconds,
          [for k in c.kustomizations : [k.sync_interval_in_seconds, k.retry_interval_in_seconds, k.timeout_in_seconds]],
        ]
      ]) : seconds >= 1 && floor(seconds) == seconds
    ])
    error_message = "A field that ends in _in_seconds is not a whole number of at least 1. Write 600 for ten minutes."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations :
      [for git in c.git[*] : git.reference_value != null || !contains(["tag", "semver", "commit"], lower(git.reference_type))]
    ]))
    error_message = "git.reference_type is a tag, a range or a commit, and reference_value does not say which. Give it."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [for oci in c.oci[*] : can(regex("^oci://[\\w.-]+(:\\d+)?/[^\\s:@]+$", oci.url))]
    ]))
    error_message = "oci.url must be oci://<registry>/<repository>, with no tag or digest. Put those in oci.tag or oci.digest. A Git URL goes in git.url."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [for oci in c.oci[*] : oci.semver == null || (oci.tag == null && oci.digest == null)]
    ]))
    error_message = "oci has semver beside a tag or a digest. Keep the range, or the others."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [for oci in c.oci[*] : contains(["extract", "copy"], try(lower(oci.layer_selector.operation), "copy"))]
    ]))
    error_message = "oci.layer_selector.operation must be \"extract\" or \"copy\"."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations :
      [for oci in c.oci[*] : contains(["cosign", "notation"], try(lower(oci.verification.provider), "cosign"))]
    ]))
    error_message = "oci.verification.provider must be \"cosign\" or \"notation\"."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        for v in try(c.oci.verification[*], []) : length(v.keys) + (lower(v.provider) == "notation" ? 0 : length(v.oidc_identities)) > 0
      ]
    ]))
    error_message = "oci.verification names no signer, so cosign would accept anyone, and notation nobody. Give keys, or for cosign oidc_identities."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        for vault in c.key_vault_credentials[*] :
        can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.KeyVault/vaults/[\\w-]+$", vault.key_vault_id))
      ]
    ]))
    error_message = "key_vault_credentials.key_vault_id must be the vault's Resource ID, not its URL or its name. Pass the id of an azurerm_key_vault."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        for vault in c.key_vault_credentials[*] :
        length(vault.https_key[*]) + length(vault.ssh_private_key[*]) + length(vault.github_app[*]) == 1
      ]
    ]))
    error_message = "key_vault_credentials needs exactly one of https_key, ssh_private_key and github_app. Give a secret as { name = \"<the secret's name>\", version = \"<its version>\" }."
  }

  validation {
    condition = alltrue([
      for secret in flatten([
        for c in var.configurations :
        [for vault in c.key_vault_credentials[*] : [vault.https_key[*], vault.ssh_private_key[*], vault.github_app[*].private_key]]
      ]) :
      can(regex("^[A-Za-z0-9-]+ [A-Za-z0-9-]*$", "${secret.name} ${join("", compact([secret.version]))}"))
    ])
    error_message = "key_vault_credentials has a name or a version that Key Vault does not use. Give the secret's name and its version apart, and not its URL or its value."
  }

  validation {
    condition = alltrue([
      for app in flatten([for c in var.configurations : [for vault in c.key_vault_credentials[*] : vault.github_app[*]]]) :
      can(regex("^\\s*\\d+\\s* \\s*\\d+\\s*$", "${app.app_id} ${app.installation_id}"))
    ])
    error_message = "key_vault_credentials.github_app has an app_id or an installation_id that is not a number. Give the App ID and not the client ID, and the number that ends the installation's address."
  }

  validation {
    condition = alltrue([
      for app in flatten([for c in var.configurations : [for vault in c.key_vault_credentials[*] : vault.github_app[*]]]) :
      can(regex("^(https://\\S+)?$", join("", compact([app.base_url]))))
    ])
    error_message = "key_vault_credentials.github_app.base_url is not an https address. Write one such as \"https://github.example.com/api/v3\", or leave it out for github.com."
  }
}
