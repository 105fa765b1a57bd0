variable "name" {
  description = "Name of the extension on the cluster."
  type        = string
  default     = "dapr"
  nullable    = false
}

variable "high_availability_enabled" {
  description = "Run three replicas of the control plane. Null means true. Azure cannot change this after creation, so set it when you adopt a Dapr."
  type        = bool
  default     = null
}

variable "mtls_enabled" {
  description = "Encrypt and authenticate traffic between sidecars."
  type        = bool
  default     = true
  nullable    = false
}

variable "metrics_enabled" {
  description = "Expose Prometheus metrics."
  type        = bool
  default     = true
  nullable    = false
}

variable "node_selector" {
  description = "Node labels that the control plane must run on. Write them as Kubernetes does: the module escapes the dots."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "certificates" {
  description = <<-EOT
    Your own trust root as PEM text, all three fields or none. Without them Dapr makes certificates that last one year.

    - `root_certificate_pem`: the root that sidecars trust.
    - `issuer_certificate_pem`, `issuer_key_pem`: the issuer that signs their certificates.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true

  validation {
    condition = length(setsubtract(keys(var.certificates), ["root_certificate_pem", "issuer_certificate_pem", "issuer_key_pem"])) == 0
    error_message = one([
      for fields in [["root_certificate_pem", "issuer_certificate_pem", "issuer_key_pem"]] :
      "certificates has no field ${nonsensitive(join(", ", setsubtract(keys(var.certificates), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = contains([0, 3], length([for pem in values(var.certificates) : true if pem != null]))
    error_message = "certificates needs all three fields or none, because Dapr ignores a partial set. Add what is missing."
  }

  validation {
    condition = alltrue([
      for field, pem in var.certificates :
      pem == null || can(regex(field == "issuer_key_pem" ? "-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----" : "-----BEGIN CERTIFICATE-----", pem))
    ])
    error_message = "certificates holds something other than the PEM text that its field names. Pass the file's contents, not its path and not base64, and check that key and certificate are not swapped."
  }
}
