variable "wanted" {
  description = "By name, whether the call wants each thing now."
  type        = map(bool)
  nullable    = false
}

variable "forgets" {
  description = "Whether a change of `wanted` in this plan may also end what is remembered."
  type        = bool
  default     = false
  nullable    = false
}

variable "resting_trigger" {
  description = "State format: what the caller's records have as their trigger, null or \"\". Another value would replace them."
  type        = string
  default     = null
}
