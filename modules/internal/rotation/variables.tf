variable "has_secrets" {
  description = "Whether the call has secrets, or they are unknown at plan."
  type        = bool
  nullable    = false
}

variable "secrets" {
  description = "The secrets as one text."
  type        = string
  nullable    = false
  sensitive   = true
}

variable "resource_ids" {
  description = "IDs of the resources that send them."
  type        = list(string)
  nullable    = false
}

variable "installed_at" {
  description = "The `plantimestamp()` of each plan that first tried to create one of those resources."
  type        = list(string)
  nullable    = false
}
