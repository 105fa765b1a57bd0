variable "cluster_id" {
  description = "Resource ID of the hub: an AKS cluster with workload identity on."
  type        = string
}

variable "target_cluster_id" {
  description = "Resource ID of a cluster to deploy to, which uses Microsoft Entra ID and Azure RBAC."
  type        = string
}

variable "repository_url" {
  description = "A Git repository whose folder apps holds Applications or ApplicationSets."
  type        = string
}

data "azurerm_kubernetes_cluster" "this" {
  for_each = { hub = var.cluster_id, target = var.target_cluster_id }

  name                = split("/", each.value)[8]
  resource_group_name = split("/", each.value)[4]
}

locals {
  hub    = data.azurerm_kubernetes_cluster.this["hub"]
  target = data.azurerm_kubernetes_cluster.this["target"]
}

resource "azurerm_user_assigned_identity" "argocd" {
  name                = "id-argocd-${local.hub.name}"
  resource_group_name = local.hub.resource_group_name
  location            = local.hub.location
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

  workload_identity = {
    identity_id     = azurerm_user_assigned_identity.argocd.id
    client_id       = azurerm_user_assigned_identity.argocd.client_id
    principal_id    = azurerm_user_assigned_identity.argocd.principal_id
    tenant_id       = azurerm_user_assigned_identity.argocd.tenant_id
    oidc_issuer_url = local.hub.oidc_issuer_url
  }

  target_clusters = {
    workload = {
      url                   = "https://${local.target.fqdn}:443"
      ca_certificate_base64 = local.target.kube_config[0].cluster_ca_certificate
      cluster_id            = var.target_cluster_id
      role                  = "Azure Kubernetes Service RBAC Cluster Admin"

      labels      = { environment = "production" }
      annotations = { region = local.target.location }
    }
  }

  root_application = { url = var.repository_url, path = "apps" }
}

output "namespace" {
  description = "Where Argo CD and its Applications are."
  value       = module.argocd.namespace
}
