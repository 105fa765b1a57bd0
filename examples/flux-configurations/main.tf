variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "artifact_url" {
  description = "oci:// URL of the infrastructure's manifests, in a registry that needs no sign-in."
  type        = string
}

variable "repository_url" {
  description = "HTTPS URL of the apps' Git repository."
  type        = string
}

variable "key_vault_id" {
  description = "Resource ID of a vault that is enabled for template deployment."
  type        = string
}

variable "git_token_version" {
  description = "Version of the secret git-token. A new one rotates it."
  type        = string
}

module "flux" {
  source = "../.."

  name           = "flux"
  cluster_id     = var.cluster_id
  extension_type = "microsoft.flux"
}

module "infrastructure" {
  source     = "../../modules/flux-configuration"
  depends_on = [module.flux.id]

  name       = "infrastructure"
  cluster_id = var.cluster_id
  scope      = "cluster"

  oci            = { url = var.artifact_url, tag = "1.4.2" }
  kustomizations = { all = { garbage_collection_enabled = true } }
}

module "apps" {
  source     = "../../modules/flux-configuration"
  depends_on = [module.infrastructure]

  name       = "apps"
  cluster_id = var.cluster_id

  git            = { url = var.repository_url, https_user = "git" }
  kustomizations = { all = { path = "./apps", garbage_collection_enabled = true } }

  key_vault_credentials = {
    key_vault_id = var.key_vault_id
    https_key    = { name = "git-token", version = var.git_token_version }
  }
}

output "configuration_ids" {
  description = "Resource IDs of the two configurations."
  value       = [module.infrastructure.id, module.apps.id]
}
