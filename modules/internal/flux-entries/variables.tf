variable "configurations" {
  description = "Flux configurations by name, as the caller's caller wrote them. ../flux-entries-types has the exact type."
  type        = any
  nullable    = false
}

variable "paths" {
  description = "By name, what a message puts before the path of a configuration's field."
  type        = map(string)
  nullable    = false
}
