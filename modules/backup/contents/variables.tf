variable "contents" {
  description = "See ../README.md."
  type = object({
    volume_snapshots_enabled         = optional(bool, true)
    cluster_scoped_resources_enabled = optional(bool, true)
    included_namespaces              = optional(list(string), [])
    excluded_namespaces              = optional(list(string), [])
    included_resource_types          = optional(list(string), [])
    excluded_resource_types          = optional(list(string), [])
    label_selectors                  = optional(list(string), [])
  })
  default  = {}
  nullable = false
}

variable "held" {
  description = "The instance's backup_datasource_parameters as azurerm reads them, or null."
  type = object({
    volume_snapshot_enabled          = bool
    cluster_scoped_resources_enabled = bool
    included_namespaces              = list(string)
    excluded_namespaces              = list(string)
    included_resource_types          = list(string)
    excluded_resource_types          = list(string)
    label_selectors                  = list(string)
  })
  default = null
}

variable "has_instance" {
  description = "Whether there is an instance to compare the contents with."
  type        = bool
  default     = false
  nullable    = false
}
