variable "first_attempts" {
  description = "For each target, an extension or a Flux configuration, the time of the plan that first tried to create it. It must wait for all that the target waits for."
  type        = map(string)
  nullable    = false
}

variable "ids" {
  description = "For each target, its Resource ID."
  type        = map(string)
  nullable    = false
}

variable "updating" {
  description = "Whether this plan changes any target."
  type        = bool
  nullable    = false
}

variable "secrets" {
  description = "Secrets as JSON, by target, or under \"\" for all targets. The labels are no secret, so the caller marks each entry and not the map."
  type        = map(string)
  nullable    = false
}

variable "settings" {
  description = "What the provider reads back from Azure, by target, or under any other label for all targets."
  type        = map(map(string))
  nullable    = false
}

variable "orders" {
  description = "By a label of the caller's choice: the `text` of its `resend` or null, and its `targets`."
  type        = map(object({ text = string, targets = list(string) }))
  default     = {}
  nullable    = false
}

variable "adopting" {
  description = "The caller's `adopting`."
  type        = bool
  default     = false
  nullable    = false
}

variable "deployments_enabled" {
  description = "The caller's `deployments_enabled`."
  type        = bool
  nullable    = false
}

variable "read" {
  description = "For the deployment that asks Azure: the targets' `kind` in ../kinds.yaml, its `location` or null, and any text that is known only `after` the other deployments."
  type        = object({ kind = string, location = string, after = optional(string) })
  nullable    = false
}

variable "checks" {
  description = "The caller's `checks`, in its exact type."
  type        = object({ level = optional(string, "error"), ignore = optional(list(string), []) })
  nullable    = false
}
