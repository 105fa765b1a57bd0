variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

module "values" {
  source = "../../modules/values"

  values = [file("${path.module}/values.yaml")]
}

module "argocd" {
  source = "../.."

  name                   = "argocd"
  cluster_id             = var.cluster_id
  extension_type         = "Microsoft.ArgoCD"
  namespaces             = { release_namespace = "argocd" }
  configuration_settings = module.values.settings
}

output "settings" {
  description = "The keys that values.yaml became."
  value       = module.argocd.configuration_settings
}
