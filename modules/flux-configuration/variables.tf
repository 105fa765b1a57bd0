variable "name" {
  description = "Name of the configuration."
  type        = string
  nullable    = false
}

variable "location" {
  description = "The region where Azure keeps the deployment's record. Null means that of the cluster's resource group. Give a fleet one, since Azure allows a subscription ten."
  type        = string
  default     = null

  validation {
    condition     = var.location == null ? true : can(regex("^[A-Za-z][A-Za-z0-9 ]*$", var.location))
    error_message = "location is not a region's name. Write one such as \"westeurope\"."
  }
}

variable "kustomizations" {
  description = "What to apply from the source, by name, with the [fields and type](../flux#configurations) that a kustomization has in modules/flux. `{ all = {} }` applies the whole source."
  type        = any
  nullable    = false

  validation {
    condition     = can([for k in values(var.kustomizations) : keys(k)])
    error_message = "kustomizations is not a map of objects. Put each under its name, as in { apps = { path = \"./apps\" } }."
  }
}

variable "git" {
  description = <<-EOT
    A Git source. Give this or `oci`.

    - `url`, `reference_type`, `reference_value`, `provider`, `ssh_known_hosts`: [as in modules/flux](../flux#configurations). By default the branch `main`.
    - `https_user`: the user that goes with `key_vault_credentials.https_key`.
    - `https_ca_cert`: the server's certificate authority, as PEM text.
  EOT
  type        = any
  default     = null
}

variable "oci" {
  description = <<-EOT
    An OCI source. Give this or `git`.

    - `url`: `oci://<registry>/<repository>`.
    - `tag`, `semver`, `digest`: one of them, or a tag with its digest. None means the tag `latest`.
    - `workload_identity_enabled`: sign in with Flux's workload identity.
    - `service_account_name`: sign in with the image pull secrets of this service account.
    - `insecure_enabled`: allow plain HTTP.
    - `layer_selector`: the `media_type` of the layer to take, and the `operation`, `extract` or `copy`.
    - `verification`: check the artifact's signature. `provider` is `cosign` or `notation`. `keys` are plain text, by file name: `*.pub` for cosign, and `trustpolicy.json` with `*.crt` or `*.pem` for notation. Instead of keys, `oidc_identities` are the `issuer` and `subject` patterns of keyless signers.
  EOT
  type        = any
  default     = null
}

variable "key_vault_credentials" {
  description = <<-EOT
    A Git credential in Key Vault, stored there as plain text. Azure reads it, so Terraform never does. Null means none. Give one of the three kinds.

    - `key_vault_id`: the vault's Resource ID.
    - `https_key` or `ssh_private_key`: the secret's `name` and `version`. A new version rotates it. With no version, each change of the configuration takes the latest.
    - `github_app`: its `app_id` and `installation_id`, its `private_key` as such a `name` and `version`, and for GitHub Enterprise the API's `base_url`.
  EOT
  type        = any
  default     = null
}

variable "wait_for_sync" {
  description = "How long the apply waits for the cluster to sync before it fails. `0s` does not wait, and nor does a suspended configuration."
  type        = string
  default     = "10m"
  nullable    = false

  validation {
    condition     = can(regex("(?i)^(0|\\d+h(\\d+m)?(\\d+s)?|\\d+m(\\d+s)?|\\d+s)$", var.wait_for_sync))
    error_message = "wait_for_sync is not a duration in whole hours, minutes and seconds. Write one such as \"10m\" or \"1h30m\", or \"0s\" not to wait."
  }
}

variable "namespace" {
  description = "Where its Flux objects live. Null means its name."
  type        = string
  default     = null
}

variable "scope" {
  description = "`namespace` lets it write to its own namespace only, and `cluster` anywhere. Null means `namespace`."
  type        = string
  default     = null
}

variable "continuous_reconciliation_enabled" {
  description = "False suspends it. Null means true."
  type        = bool
  default     = null
}

variable "sync_interval_in_seconds" {
  description = "How often to fetch the source. Null means 600."
  type        = number
  default     = null
}

variable "timeout_in_seconds" {
  description = "How long a fetch may take. Null means 600."
  type        = number
  default     = null
}

variable "local_auth_reference" {
  description = "A Secret in its namespace to sign in with, in place of `key_vault_credentials`."
  type        = string
  default     = null
}
