variable "resource" {
  description = "What to PUT. `type` is below Microsoft.KubernetesConfiguration, and `prefix` starts each deployment's name."
  type        = object({ type = string, api_version = string, name = string, prefix = string })
  nullable    = false
}

variable "clusters" {
  description = "Where to PUT it, by label."
  type        = map(object({ subscription = string, group = string, name = string }))
  nullable    = false
}

variable "members" {
  description = "The resource's members, such as `properties`, which the caller passes as parameters. Each has null, or an ARM expression for an object that Azure lays over it."
  type        = map(string)
  nullable    = false
}

variable "secure_strings" {
  description = "Further parameters that the caller passes, for those expressions to read."
  type        = list(string)
  default     = []
  nullable    = false
}
