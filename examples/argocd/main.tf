variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster with workload identity on."
  type        = string
}

variable "oidc_issuer_url" {
  description = "The cluster's OIDC issuer."
  type        = string
}

variable "identity" {
  description = "An existing user-assigned identity, to pull from the registry."
  type        = object({ id = string, client_id = string, principal_id = string, tenant_id = string })
}

variable "registry_id" {
  description = "Resource ID of the container registry."
  type        = string
}

variable "entra" {
  description = "The client ID of an Entra application for sign-in, and the group of administrators."
  type        = object({ client_id = string, admin_group_id = string })
}

module "values" {
  source = "../../modules/values"
  values = [file("${path.module}/values.yaml")]
}

module "argocd" {
  source = "../../modules/argocd"

  cluster_id                = var.cluster_id
  high_availability_enabled = false # it needs four nodes
  configuration_settings    = module.values.settings

  node_selector    = { "kubernetes.azure.com/mode" = "system" }
  tolerated_taints = ["CriticalAddonsOnly"]

  sso = {
    url             = "https://argocd.example.com"
    client_id       = var.entra.client_id
    tenant_id       = var.identity.tenant_id
    admin_group_ids = [var.entra.admin_group_id]
  }

  workload_identity = {
    identity_id     = var.identity.id
    client_id       = var.identity.client_id
    principal_id    = var.identity.principal_id
    tenant_id       = var.identity.tenant_id
    oidc_issuer_url = var.oidc_issuer_url
    registry_ids    = { main = var.registry_id }
  }
}

output "sso_application" {
  description = "What to set on the Entra application."
  value       = module.argocd.sso_application
}
