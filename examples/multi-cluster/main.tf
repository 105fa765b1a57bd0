variable "cluster_id" {
  description = "Resource ID of the canary cluster."
  type        = string
}

variable "production_cluster_ids" {
  description = "Resource IDs of the other clusters, under stable keys."
  type        = map(string)
  default     = {}
}

variable "versions" {
  description = "Version of Flux in each ring."
  type        = object({ canary = string, production = string })
  default = {
    canary     = "1.24.1" # renovate: microsoft.flux/canary
    production = "1.24.1" # renovate: microsoft.flux/production
  }
}

module "flux" {
  source = "../../modules/multi-cluster"

  name           = "flux"
  extension_type = "microsoft.flux"

  rings = { for ring, version in var.versions : ring => { extension_version = version } }

  configuration_settings = { "source-controller.log-level" = "info" }

  clusters = merge(
    { for key, id in var.production_cluster_ids : key => { cluster_id = id, ring = "production" } },
    {
      canary = {
        cluster_id             = var.cluster_id
        ring                   = "canary"
        configuration_settings = { "source-controller.log-level" = "debug" }
      }
    },
  )
}

output "cluster_keys_by_current_version" {
  description = "Which clusters run which version."
  value       = module.flux.cluster_keys_by_current_version
}
