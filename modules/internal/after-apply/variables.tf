variable "kept_keys" {
  description = "The public keys that Azure holds and the call does not, by the cluster's name. A call with one cluster uses \"\"."
  type        = map(set(string))
  nullable    = false
}

variable "protected_keys" {
  description = "The call's protected keys, under the same names. No message names one."
  type        = map(list(string))
  nullable    = false
  sensitive   = true
}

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
  description = "The caller's `checks`."
  type        = object({ level = string, ignore = list(string) })
  nullable    = false
}
