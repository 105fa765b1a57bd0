variable "name" {
  description = "Name of the extension."
  type        = string
  nullable    = false
}

variable "extension_type" {
  description = "Type of the extension."
  type        = string
  nullable    = false
}

variable "namespaces" {
  description = "The namespace that the call names, if any."
  type        = object({ release_namespace = string, target_namespace = string })
  nullable    = false
}

variable "usual_namespace" {
  description = "The release namespace to send if the call names none. Null sends the scope that Azure holds."
  type        = string
}

variable "plan" {
  description = "The Marketplace plan, or null."
  type        = object({ name = string, product = string, publisher = string, promotion_code = string, version = string })
}

variable "timeout" {
  description = "How long to wait for Azure. Null leaves it to the provider."
  type        = string
}

variable "extensions" {
  description = "What to upgrade, under a label for each cluster. `version` is the new pin, or null to follow `train`."
  type = map(object({
    cluster  = object({ subscription = string, group = string, name = string })
    upgrade  = object({ from_version = string, location = string, release_train = string })
    version  = string
    train    = string
    settings = map(string)
  }))
  nullable = false
}

variable "protected_settings" {
  description = "The protected settings, under the same labels."
  type        = map(map(string))
  nullable    = false
  sensitive   = true
}
