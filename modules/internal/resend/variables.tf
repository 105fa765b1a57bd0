variable "first_attempts" {
  description = "For each target, an extension or a Flux configuration, the time of the plan that first tried to create it."
  type        = map(string)
  nullable    = false
}

variable "installing" {
  description = "The targets that this plan creates. At apply there are none."
  type        = list(string)
  nullable    = false
}

variable "updating" {
  description = "Whether this plan changes any target."
  type        = bool
  nullable    = false
}

variable "resource_ids" {
  description = "IDs of the targets."
  type        = list(string)
  nullable    = false
}

variable "secrets" {
  description = "Secrets as JSON, by target, or under \"\" for all targets. The labels are no secret, so the caller marks each entry and not the map."
  type        = map(string)
  nullable    = false
}

variable "settings" {
  description = "What the provider reads back from Azure, as JSON, under the same kind of labels."
  type        = map(string)
  nullable    = false
}

variable "orders" {
  description = "By a label of the caller's choice: the `text` of its `resend` or null, its `targets`, and the `changes` of release that this plan makes, by target."
  type        = map(object({ text = string, targets = list(string), changes = map(string) }))
  default     = {}
  nullable    = false
}
