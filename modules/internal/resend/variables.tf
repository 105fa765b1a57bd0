variable "secrets" {
  description = "Secrets that are sent together, by label. The labels are no secret, so the caller marks each entry and not the map."
  type        = map(map(string))
  nullable    = false
}

variable "orders" {
  description = "By label, the caller's `resend`, or null."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "resource_ids" {
  description = "IDs of the resources that send the secrets."
  type        = list(string)
  nullable    = false
}
