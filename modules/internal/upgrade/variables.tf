variable "extensions" {
  description = <<-EOT
    What to send, by label.

    - `held`: the resource.
    - `record`: the time of the plan that had to send it, then "from <release> to <release>" if that plan changed the release, then "for its secrets" if that plan found that they may not have arrived.
    - `ordered_at`: when the call's `resend` was first seen, or "".
    - `train`: with a pin, null means Azure's.
  EOT
  type = map(object({
    held = object({
      id                = string
      name              = string
      cluster_id        = string
      extension_type    = string
      version           = string
      current_version   = string
      release_train     = string
      release_namespace = string
      target_namespace  = string
      plan              = list(map(string))

      configuration_settings = map(string)
    })
    record     = string
    ordered_at = string
    pin        = string
    train      = string
    location   = string
    settings   = map(string)
  }))
  nullable = false
}

variable "protected_settings" {
  description = "The protected settings, under the same labels."
  type        = map(map(string))
  nullable    = false
  sensitive   = true
}

variable "adopting" {
  description = "The caller's `adopting`."
  type        = bool
  nullable    = false
}

variable "after_update" {
  description = "Any text that is unknown in a plan that changes an extension."
  type        = string
  nullable    = false
}

variable "ignore" {
  description = "The caller's `checks.ignore`."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "cluster_ids" {
  description = "The call's clusters, to look up a location."
  type        = list(string)
  nullable    = false
}

variable "timeout" {
  description = "How long to wait for Azure. Null leaves it to the provider."
  type        = string
}
