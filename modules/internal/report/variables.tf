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

variable "findings" {
  description = "What is probably wrong. No message may hold a secret."
  type        = list(object({ rule = string, message = string }))
  default     = []
  nullable    = false
}

variable "kept" {
  description = "By cluster, or under \"\" for the only one: the public `keys` that Azure holds and the call does not, those that are `inert`, and the call's `protected` keys."
  type        = map(object({ keys = set(string), inert = list(string), protected = list(string) }))
  default     = {}
  nullable    = false
}
