variable "controllers" {
  description = "See modules/flux."
  type = object({
    source_enabled           = optional(bool, true)
    kustomize_enabled        = optional(bool, true)
    helm_enabled             = optional(bool, true)
    notification_enabled     = optional(bool, true)
    image_automation_enabled = optional(bool, false)
    image_reflector_enabled  = optional(bool, false)
  })
  nullable = false
}

variable "credentials" {
  description = "See modules/flux."
  type = map(object({
    https_user        = optional(string)
    https_key         = optional(string)
    https_ca_cert     = optional(string)
    ssh_private_key   = optional(string)
    bucket_access_key = optional(string)
    bucket_secret_key = optional(string)
    blob_account_key  = optional(string)
    blob_sas_token    = optional(string)
  }))
  nullable  = false
  sensitive = true

  validation {
    condition     = alltrue([for c in var.credentials : c.ssh_private_key == null || can(regex("^$|-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----", c.ssh_private_key))])
    error_message = "credentials has an ssh_private_key that is not a private key in plain text. Pass the file's contents, not its path and not base64."
  }
}
