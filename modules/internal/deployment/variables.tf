variable "kind" {
  description = "What to PUT or read: a key of ../kinds.yaml."
  type        = string
  nullable    = false
}

variable "targets" {
  description = <<-EOT
    The resources, by label.

    - `id`: its Resource ID, which must be unknown while the resource is created.
    - `record`: the time of the plan that had to send it, and "from <text>" if Azure then held something else. It is sent once for each time.
    - `asked`: that text for what the call asks now.
    - `title`, `tags`: what a reviewer reads.
    - `location`: null has it looked up.
    - `members`: an ARM expression for each member of the resource's body, such as `properties`.
    - `parameter_types`: ARM's type of each parameter that those read, besides `id`.
    - `prerequisite`: the `type` and `id` of a resource of the same vault to PUT first. Its properties are the parameter of that name.
    - `report`: an ARM expression that gives an object to read back afterwards.
  EOT
  type = map(object({
    id              = string
    record          = string
    asked           = optional(string, "")
    title           = string
    location        = string
    members         = map(string)
    parameter_types = map(string)
    prerequisite    = optional(object({ type = string, id = string }))
    report          = optional(string)
    tags            = optional(map(string))
  }))
  default  = {}
  nullable = false
}

variable "reads" {
  description = "Resources to read and not to write: their `ids`, a `record` as above, and a `location`."
  type        = list(object({ record = string, ids = list(string), location = string }))
  default     = []
  nullable    = false
}

variable "parameters" {
  description = "By label, those parameters, as JSON."
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "located_by" {
  description = "Resource IDs. The first in the provider's subscription lends its resource group's location."
  type        = list(string)
  nullable    = false
}

variable "timeout" {
  description = "How long to wait for Azure. Null leaves it to the provider."
  type        = string
  default     = null
}
