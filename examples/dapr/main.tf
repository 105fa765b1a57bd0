variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

module "dapr" {
  source = "../../modules/dapr"

  cluster_id    = var.cluster_id
  node_selector = { "kubernetes.azure.com/mode" = "user" }
}

output "namespace" {
  description = "Namespace of the control plane."
  value       = module.dapr.namespace
}
