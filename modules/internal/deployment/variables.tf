variable "kind" {
  description = "What to PUT: a `type` below Microsoft.KubernetesConfiguration."
  type        = object({ type = string, api_version = string })
  nullable    = false
}

variable "targets" {
  description = <<-EOT
    The resources, by label.

    - `held`: the resource.
    - `since`: a time. The resource is sent once for each value.
    - `change`, `tags`: what a reviewer reads.
    - `location`: null has it looked up.
    - `members`: of the resource's body.
    - `report`: a property to read back afterwards.
  EOT
  type = map(object({
    held     = object({ id = string, cluster_id = string, name = string })
    since    = string
    change   = string
    location = string
    members  = optional(list(string), ["properties"])
    report   = optional(string)
    tags     = optional(map(string))
  }))
  nullable = false
}

variable "parameters" {
  description = "By label, a parameter for each member and each secure string, as JSON."
  type        = map(string)
  nullable    = false
  sensitive   = true
}

variable "properties" {
  description = "An ARM expression that gives the properties to send."
  type        = string
  nullable    = false
}

variable "secure_strings" {
  description = "Further parameters, for that expression to read."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "cluster_ids" {
  description = "The call's clusters. The first in the provider's subscription lends its resource group's location."
  type        = list(string)
  nullable    = false
}

variable "timeout" {
  description = "How long to wait for Azure. Null leaves it to the provider."
  type        = string
}
