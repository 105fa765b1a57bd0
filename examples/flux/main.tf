variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "repository_url" {
  description = "HTTPS URL of the Git repository."
  type        = string
}

variable "git_token" {
  description = "Token that can read the repository."
  type        = string
  sensitive   = true
}

variable "oidc_issuer_url" {
  description = "OIDC issuer URL of the cluster."
  type        = string
}

variable "identity" {
  description = "An existing user-assigned identity."
  type        = object({ id = string, client_id = string, principal_id = string, tenant_id = string })
}

variable "registry_id" {
  description = "Resource ID of a container registry."
  type        = string
}

module "flux" {
  source = "../../modules/flux"

  cluster_id              = var.cluster_id
  drift_detection_enabled = true

  workload_identity = {
    identity_id     = var.identity.id
    client_id       = var.identity.client_id
    principal_id    = var.identity.principal_id
    tenant_id       = var.identity.tenant_id
    oidc_issuer_url = var.oidc_issuer_url
    registry_ids    = { main = var.registry_id }
  }

  configurations = {
    platform = {
      scope = "cluster"
      git   = { url = var.repository_url }

      kustomizations = {
        infrastructure = { path = "./infrastructure" }
        apps           = { path = "./apps", depends_on = ["infrastructure"], garbage_collection_enabled = true }
      }
    }
  }

  credentials = {
    platform = { https_user = "git", https_key = var.git_token }
  }
}

output "configuration_ids" {
  description = "Resource IDs of the configurations."
  value       = module.flux.configuration_ids
}
