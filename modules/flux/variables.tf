variable "name" {
  description = "Name of the extension on the cluster."
  type        = string
  default     = "flux"
  nullable    = false
}

variable "configurations" {
  description = <<-EOT
    What to sync, by name. Each has one source (`git`, `bucket` or `blob`) and at least one kustomization. An empty string means that a field is absent, except in a reference.

    - `namespace`: where its Flux objects live. Null means its name.
    - `scope`: `namespace` lets it write to that namespace only, and `cluster` anywhere.
    - `continuous_reconciliation_enabled`: false suspends it.
    - `sync_interval_in_seconds`, `timeout_in_seconds`: for fetching the source.
    - `local_auth_reference`: a Secret in its namespace to sign in with, in place of `credentials`.
    - `git.url`: an https, ssh or scp-style URL.
    - `git.reference_type`, `git.reference_value`: `branch`, `tag`, `semver` or `commit`, and its name. By default the branch `main`.
    - `git.provider`: `Generic`, `Azure` or `GitHub`.
    - `git.ssh_known_hosts`: as plain text.
    - `bucket.url`, `bucket.name`, `bucket.tls_enabled`: an S3 bucket.
    - `blob.container_url`: an Azure blob container. `blob.managed_identity_client_id` signs in to it.
    - `kustomizations`: what to apply from the source, by name.
      - `path`: a folder of the source. Null means its root.
      - `depends_on`: other kustomizations of this configuration to wait for.
      - `garbage_collection_enabled`: delete objects that leave the source. Flux calls it prune.
      - `recreating_enabled`: recreate an object that cannot be patched. Flux calls it force.
      - `wait_enabled`: wait until the objects are healthy.
      - `sync_interval_in_seconds`, `retry_interval_in_seconds`, `timeout_in_seconds`: for applying.
      - `substitute`, `substitute_from`: variables to fill in, given here or by a `ConfigMap` or `Secret`.
  EOT
  type        = any
  default     = {}
  nullable    = false

  validation {
    condition     = can([for c in values(var.configurations) : [for k in values(c.kustomizations) : keys(k)]])
    error_message = "configurations is not a map of objects that each have a map of kustomizations. Write { apps = { git = { url = \"https://...\" }, kustomizations = { all = {} } } }."
  }
}

variable "controllers" {
  description = <<-EOT
    Which Flux controllers run.

    - `source_enabled`, `kustomize_enabled`, `helm_enabled`, `notification_enabled`: on by default.
    - `image_automation_enabled`, `image_reflector_enabled`: off by default.
  EOT
  type        = map(bool)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(
      keys(var.controllers),
      [
        "source_enabled", "kustomize_enabled", "helm_enabled",
        "notification_enabled", "image_automation_enabled", "image_reflector_enabled",
      ],
    )) == 0
    error_message = one([
      for fields in [
        [
          "source_enabled", "kustomize_enabled", "helm_enabled",
          "notification_enabled", "image_automation_enabled", "image_reflector_enabled",
        ],
      ] :
      "controllers has no field ${nonsensitive(join(", ", setsubtract(keys(var.controllers), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }
}

variable "multi_tenancy_enabled" {
  description = "Keep each configuration's Flux objects in its own namespace."
  type        = bool
  default     = true
  nullable    = false
}

variable "drift_detection_enabled" {
  description = "Have the Helm controller undo changes made to a release by hand."
  type        = bool
  default     = false
  nullable    = false
}

variable "workload_identity" {
  description = <<-EOT
    A user-assigned identity for the controllers. Null means none.

    - `identity_id`, `client_id`, `principal_id`, `tenant_id`: the identity's Resource ID and its three GUIDs.
    - `oidc_issuer_url`: the cluster's issuer.
    - `federated_controllers`: which enabled controllers may act as it, such as `["source", "kustomize"]`. Null means all. Each takes one of the identity's 20 federated credentials.
    - `registry_ids`: Resource IDs of container registries to pull from, under keys that are known at plan.
    - `registry_role`: the role that it gets on each.
  EOT
  type        = any
  default     = null

  validation {
    condition = try(var.workload_identity.federated_controllers, null) == null ? true : alltrue([
      for name in var.workload_identity.federated_controllers :
      can(regex("(?i)^(source|kustomize|helm|notification|image[-_]automation|image[-_]reflector)([-_]controller)?$", name))
    ])
    error_message = "workload_identity.federated_controllers names something that is not a controller. Choose from source, kustomize, helm, notification, image-automation and image-reflector."
  }
}

variable "credentials" {
  description = <<-EOT
    Credentials as plain text, by the name of their configuration. The module encodes them. Give one kind that fits the source. An entry whose fields are all null or empty means none.

    - `https_user` with `https_key`, and `https_ca_cert` if needed: for an https Git URL.
    - `ssh_private_key`: for an SSH Git URL. A missing last line break is added.
    - `bucket_access_key` with `bucket_secret_key`: for a bucket.
    - `blob_account_key` or `blob_sas_token`: for a blob container.
  EOT
  type        = map(map(string))
  default     = {}
  nullable    = false
  sensitive   = true

  validation {
    condition = length(setsubtract(
      flatten([for entry in values(var.credentials) : entry == null ? [] : keys(entry)]),
      [
        "https_user", "https_key", "https_ca_cert", "ssh_private_key",
        "bucket_access_key", "bucket_secret_key", "blob_account_key", "blob_sas_token",
      ],
    )) == 0
    error_message = one([
      for fields in [
        [
          "https_user", "https_key", "https_ca_cert", "ssh_private_key",
          "bucket_access_key", "bucket_secret_key", "blob_account_key", "blob_sas_token",
        ],
      ] :
      "An entry of credentials has no field ${nonsensitive(join(", ", setsubtract(flatten([for entry in values(var.credentials) : entry == null ? [] : keys(entry)]), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition = alltrue([
      for c in var.credentials : can(regex("^$|-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----", try(coalesce(c.ssh_private_key), "")))
    ])
    error_message = "credentials has an ssh_private_key that is not a private key in plain text. Pass the file's contents, not its path and not base64."
  }
}
