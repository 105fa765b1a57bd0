# Generated from the root module's variables.tf by "make pre-commit". Do not edit.

variable "cluster_id" {
  description = "Resource ID of the AKS cluster, in any letter case."
  type        = string
  nullable    = false
}

variable "release" {
  description = "Either `extension_version` to pin or `release_train` to follow. Neither means auto-upgrade on Stable. `version` and `train` exist only to be refused."
  type = object({
    extension_version = optional(string)
    release_train     = optional(string)
    version           = optional(string)
    train             = optional(string)
  })
  default  = {}
  nullable = false
}

variable "configuration_settings" {
  description = "Public settings, keyed by Helm value path. Azure keeps a key that you remove."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "configuration_protected_settings" {
  description = "Secret settings. Azure replaces this map whole, so pass every key each time. The values are kept in the state."
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "timeouts" {
  description = "How long to wait for each operation, such as `45m`. Null means 30 minutes, or 5 to read."
  type = object({
    create = optional(string)
    read   = optional(string)
    update = optional(string)
    delete = optional(string)
  })
  default = null
}

variable "prevent_replacement" {
  description = "Fail the plan instead of uninstalling and reinstalling the extension."
  type        = bool
  default     = true
  nullable    = false
}

variable "checks" {
  description = "What findings do: `level` is `warn`, `error` or `off`, and `ignore` lists rule names or setting keys to pass over."
  type = object({
    level  = optional(string, "warn")
    ignore = optional(list(string), [])
  })
  default  = {}
  nullable = false
}
