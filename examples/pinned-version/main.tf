variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "flux_version" {
  description = "Version of the Flux extension."
  type        = string
  default     = "1.23.0"
}

variable "prevent_replacement" {
  description = "Set to false for the one apply that reinstalls."
  type        = bool
  default     = true
}

module "flux" {
  source = "../.."

  name                = "flux"
  cluster_id          = var.cluster_id
  extension_type      = "microsoft.flux"
  release             = { extension_version = var.flux_version }
  prevent_replacement = var.prevent_replacement
}

output "current_version" {
  description = "Version that Azure installed."
  value       = module.flux.current_version
}
