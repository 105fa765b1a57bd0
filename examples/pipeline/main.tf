variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

module "flux" {
  source = "../.."

  name           = "flux"
  cluster_id     = var.cluster_id
  extension_type = "microsoft.flux"

  release = { extension_version = "1.24.1" }
  checks  = { level = "strict" } # nobody reads a pipeline's warnings
}

output "pin" {
  description = "The version that the call asks for, where a policy can read it."
  value       = module.flux.extension_version
}
