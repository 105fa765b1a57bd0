variable "production_cluster_ids" {
  description = "Resource IDs of existing AKS clusters, under stable keys."
  type        = map(string)
}

variable "location" {
  description = "Region for the deployments' records."
  type        = string
}

variable "artifact_url" {
  description = "oci:// URL of the manifests, in a registry that needs no sign-in."
  type        = string
}

module "flux" {
  source = "../../modules/multi-cluster"

  name           = "flux"
  extension_type = "microsoft.flux"
  clusters       = { for key, id in var.production_cluster_ids : key => { cluster_id = id } }
}

module "platform" {
  source     = "../../modules/flux-configuration"
  for_each   = var.production_cluster_ids
  depends_on = [module.flux.extensions] # not the whole call, which would also wait for its findings

  name       = "platform"
  cluster_id = each.value
  location   = var.location
  scope      = "cluster"

  oci            = { url = var.artifact_url, semver = "1.x" }
  kustomizations = { all = { substitute = { cluster_name = each.key } } }
}

output "configuration_ids" {
  description = "Resource ID of the configuration on each cluster."
  value       = { for key, platform in module.platform : key => platform.id }
}
