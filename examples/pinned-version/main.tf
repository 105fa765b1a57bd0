variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "flux_version" {
  description = "Version of the Flux extension."
  type        = string
  default     = "1.24.1" # renovate: microsoft.flux
}

module "flux" {
  source = "../.."

  name           = "flux"
  cluster_id     = var.cluster_id
  extension_type = "microsoft.flux"
  release        = { extension_version = var.flux_version }
}

output "current_version" {
  description = "Version that Azure installed."
  value       = module.flux.current_version
}
