variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

module "flux" {
  source = "../.."

  name           = "flux"
  cluster_id     = var.cluster_id
  extension_type = "microsoft.flux"
}

output "id" {
  description = "Resource ID of the extension."
  value       = module.flux.id
}

output "current_version" {
  description = "Version that Azure installed."
  value       = module.flux.current_version
}

output "namespace" {
  description = "Namespace that Azure chose."
  value       = module.flux.installs_into_namespace
}
