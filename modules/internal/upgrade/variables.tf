variable "extensions" {
  description = "What to send, by label. `held` is the resource, and `since` the time of the plan that first had to send it. With a pin, a null `train` means Azure's."
  type = map(object({
    held = object({
      id                = string
      name              = string
      cluster_id        = string
      extension_type    = string
      version           = string
      release_train     = string
      release_namespace = string
      target_namespace  = string
      plan              = list(map(string))
    })
    since    = string
    pin      = string
    train    = string
    location = string
    settings = map(string)
  }))
  nullable = false
}

variable "protected_settings" {
  description = "The protected settings, under the same labels."
  type        = map(map(string))
  nullable    = false
  sensitive   = true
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
