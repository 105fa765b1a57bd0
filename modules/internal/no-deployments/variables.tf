variable "name" {
  description = "Name of the extension."
  type        = string
  nullable    = false
}

variable "clusters" {
  description = "What to call the clusters that it is on."
  type        = list(string)
  nullable    = false
}

variable "checks" {
  description = "The caller's `checks`, in its exact type."
  type        = object({ level = optional(string, "error"), ignore = optional(list(string), []) })
  nullable    = false
}

variable "behind" {
  description = "The extensions whose release differs from the call's: the resource as it is `held`, and the call's `pin` or else its `train`."
  type = list(object({
    held  = object({ name = string, cluster_id = string, extension_type = string })
    pin   = string
    train = string
  }))
  nullable = false
}

variable "has_resend" {
  description = "Whether the call has a `resend`."
  type        = bool
  nullable    = false
}

variable "unsent" {
  description = "What to call the clusters whose secrets may not have arrived."
  type        = list(string)
  nullable    = false
}
