variable "git" {
  description = "The fields of `git` that modules/flux lacks."
  type = object({
    https_user    = optional(string)
    https_ca_cert = optional(string)
  })
}

variable "oci" {
  description = "See modules/flux-configuration."
  type = object({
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
  })

  validation {
    condition     = var.oci == null ? true : can(regex("^oci://[\\w.-]+(:\\d+)?/[^\\s:@]+$", var.oci.url))
    error_message = "oci.url must be oci://<registry>/<repository>, with no tag or digest. Put those in oci.tag or oci.digest. A Git URL goes in git.url."
  }

  validation {
    condition     = var.oci == null ? true : length(compact([var.oci.tag, var.oci.semver, var.oci.digest])) <= 1
    error_message = "oci has more than one of tag, semver and digest. Keep one."
  }

  validation {
    condition     = contains(["extract", "copy"], try(lower(var.oci.layer_selector.operation), "copy"))
    error_message = "oci.layer_selector.operation must be \"extract\" or \"copy\"."
  }
}

variable "key_vault_credentials" {
  description = "See modules/flux-configuration."
  type = object({
    key_vault_id    = string
    https_key       = optional(object({ name = string, version = optional(string) }))
    ssh_private_key = optional(object({ name = string, version = optional(string) }))
  })

  validation {
    condition     = var.key_vault_credentials == null ? true : can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.KeyVault/vaults/[\\w-]+$", var.key_vault_credentials.key_vault_id))
    error_message = "key_vault_credentials.key_vault_id must be the vault's Resource ID, not its URL or its name. Pass the id of an azurerm_key_vault."
  }

  validation {
    condition     = var.key_vault_credentials == null ? true : (var.key_vault_credentials.https_key == null) != (var.key_vault_credentials.ssh_private_key == null)
    error_message = "key_vault_credentials needs exactly one of https_key and ssh_private_key, each as { name = \"<the secret's name>\", version = \"<its version>\" }."
  }

  validation {
    condition = var.key_vault_credentials == null ? true : alltrue([
      for secret in concat(var.key_vault_credentials.https_key[*], var.key_vault_credentials.ssh_private_key[*]) :
      can(regex("^[A-Za-z0-9-]+ [A-Za-z0-9-]*$", "${secret.name} ${join("", compact([secret.version]))}"))
    ])
    error_message = "key_vault_credentials has a name or a version that Key Vault does not use. Give the secret's name and its version apart, and not its URL or its value."
  }
}
