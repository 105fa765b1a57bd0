variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "location" {
  description = "Region of the cluster."
  type        = string
}

variable "tls_hostname" {
  description = "Host name in the certificate."
  type        = string
}

variable "tls" {
  description = "Certificate and key as PEM text."
  type        = object({ certificate_pem = string, private_key_pem = string })
  sensitive   = true
}

module "azureml" {
  source = "../../modules/azureml"

  cluster_id       = var.cluster_id
  location         = var.location
  training_enabled = true
  tls              = var.tls

  inference = {
    service_type                   = "loadBalancer"
    internal_load_balancer_enabled = true
    tls_hostname                   = var.tls_hostname
  }
}

output "cluster_id" {
  description = "The cluster to attach to a workspace."
  value       = module.azureml.cluster_id
}
