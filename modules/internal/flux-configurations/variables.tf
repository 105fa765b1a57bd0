variable "configurations" {
  description = "Flux configurations by name, as the caller's caller wrote them. ../flux-types has the exact type."
  type        = any
  nullable    = false

  # The exact type would turn the number 1.10 into "1.1", and an empty text is dropped below.
  validation {
    condition = alltrue(flatten([
      for c in values(var.configurations) : [
        for reference in [try(c.git.reference_value, null), try(c.oci.tag, null), try(c.oci.semver, null), try(c.oci.digest, null)] :
        can(regex("^(null|\"\\s*[^\\s\"].*)$", jsonencode(reference)))
      ]
    ]))
    error_message = "A reference_value, tag, semver or digest is empty or has no quotes, so Flux would sync something else. Quote a number, as in \"1.10\". For none, write null."
  }
}

variable "paths" {
  description = "By name, what a message puts before the path of a configuration's field."
  type        = map(string)
  nullable    = false
}

variable "foreign_fields" {
  description = "The fields of the exact type that the caller does not take."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "credentials" {
  description = "By name, the credentials that the caller holds apart: the fields of modules/flux's `credentials`."
  type        = map(map(string))
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "ignore" {
  description = "The caller's `checks.ignore`, which may name variables of `substitute`."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "lacks_identity" {
  description = "Whether Flux is known to have no identity to sign in with."
  type        = bool
  default     = false
  nullable    = false
}
