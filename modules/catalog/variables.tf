variable "name" {
  description = "Name of the extension."
  type        = string
  nullable    = false
}

variable "extension_type" {
  description = "Type of the extension, in any letter case."
  type        = string
  nullable    = false
}

variable "namespaces" {
  description = "The `release_namespace` or `target_namespace` that the call names, if any."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(keys(var.namespaces), ["release_namespace", "target_namespace"])) == 0
    error_message = one([
      for fields in [["release_namespace", "target_namespace"]] :
      "namespaces has no field ${nonsensitive(join(", ", setsubtract(keys(var.namespaces), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }
}

variable "marketplace_plan" {
  description = "Whether the call has a Marketplace plan."
  type        = bool
  default     = false
  nullable    = false
}

variable "release_trains" {
  description = "The trains that the installs follow. A null entry stands for a pin."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "settings" {
  description = "Public settings of each install, under a label of your choice."
  type        = map(map(string))
  default     = { this = {} }
  nullable    = false
}

variable "protected_keys" {
  description = "Keys of each install's protected settings, under the labels of `settings`. No finding names one."
  type        = map(list(string))
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "ignore" {
  description = "Rule names and setting keys to pass over."
  type        = list(string)
  default     = []
  nullable    = false
}
