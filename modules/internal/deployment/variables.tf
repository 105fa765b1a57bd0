variable "kind" {
  description = "What to PUT: ARM's whole type, such as Microsoft.KubernetesConfiguration/extensions."
  type        = object({ type = string, api_version = string })
  nullable    = false
}

variable "targets" {
  description = <<-EOT
    The resources, by label.

    - `id`: its Resource ID, which must be unknown while the resource is created.
    - `since`: a text. The resource is sent once for each value.
    - `title`, `tags`: what a reviewer reads.
    - `location`: null has it looked up.
    - `properties`: an ARM expression that gives the properties to send.
    - `members`: of the resource's body.
    - `report`: an ARM expression that gives an object to read back afterwards.
  EOT
  type = map(object({
    id         = string
    since      = string
    title      = string
    location   = string
    properties = string
    members    = optional(list(string), ["properties"])
    report     = optional(string)
    tags       = optional(map(string))
  }))
  nullable = false
}

variable "parameters" {
  description = "By label, a parameter for each member and each of `further_parameters`, as JSON."
  type        = map(string)
  nullable    = false
  sensitive   = true
}

variable "further_parameters" {
  description = "ARM's type of each further parameter that `properties` reads."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "located_by" {
  description = "Resource IDs. The first in the provider's subscription lends its resource group's location."
  type        = list(string)
  nullable    = false
}

variable "timeout" {
  description = "How long to wait for Azure. Null leaves it to the provider."
  type        = string
}
