# What the live test syncs. The Git source only makes namespaces.

terraform {
  required_version = ">= 1.9, < 2.0"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.65, < 6.0"
    }
  }
}

provider "azurerm" {
  features {}
}

variable "run" {
  description = "What the test has made and chosen."
  type        = object({ cluster_id = string, location = string, artifact_url = string, key_vault_id = string, token_version = string, token_wait = string })
}

variable "unreachable" {
  description = "Point the OCI configuration at a host that does not exist."
  type        = bool
  default     = false
}

locals {
  git            = { url = "https://github.com/Azure/arc-k8s-demo", reference_value = "master" }
  kustomizations = { namespaces = { path = "./namespaces" } }
}

module "flux" {
  source = "../../../../modules/flux"

  cluster_id     = var.run.cluster_id
  configurations = { public = { scope = "cluster", git = local.git, kustomizations = local.kustomizations } }
}

module "artifact" {
  source     = "../../../../modules/flux-configuration"
  depends_on = [module.flux]

  name       = "artifact"
  cluster_id = var.run.cluster_id
  location   = var.run.location
  scope      = "cluster"

  oci            = { url = var.unreachable ? "oci://registry.invalid/none" : var.run.artifact_url }
  kustomizations = { all = {} }
  wait_for_sync  = var.unreachable ? "2m" : "10m"
}

module "token" {
  source     = "../../../../modules/flux-configuration"
  depends_on = [module.flux]

  name       = "token"
  cluster_id = var.run.cluster_id
  location   = var.run.location
  scope      = "cluster"

  git                   = merge(local.git, { https_user = "x-access-token" })
  kustomizations        = local.kustomizations
  wait_for_sync         = var.run.token_wait
  key_vault_credentials = { key_vault_id = var.run.key_vault_id, https_key = { name = "git-token", version = var.run.token_version } }
}
