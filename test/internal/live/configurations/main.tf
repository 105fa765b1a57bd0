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
  type        = object({ cluster_id = string, key_vault_id = string, token_version = string, token_wait = string })
}

variable "app" {
  description = "A GitHub App whose key is in the vault, and a private repository that it may read. Null if the run has none."
  type        = object({ url = string, id = string, installation_id = string, key_version = string })
  default     = null
}

variable "unreachable" {
  description = "Point the OCI and the plain configuration at a host that does not exist."
  type        = bool
  default     = false
}

variable "argocd" {
  description = "Install Argo CD too."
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
  scope      = "cluster"

  # Its objects name their namespace, as they must: ARM has no targetNamespace. The operator does nothing until it is configured.
  oci = {
    url = var.unreachable ? "oci://registry.invalid/none" : "oci://ghcr.io/controlplaneio-fluxcd/flux-operator-manifests"
    tag = "v0.58.1"
  }
  kustomizations = { operator = { path = "./flux-operator" } }
  wait_for_sync  = var.unreachable ? "2m" : "10m"
}

# With no credential, its template reads the configuration before it sends it.
module "plain" {
  source     = "../../../../modules/flux-configuration"
  depends_on = [module.flux]

  name       = "plain"
  cluster_id = var.run.cluster_id
  scope      = "cluster"

  git            = merge(local.git, var.unreachable ? { url = "https://git.invalid/none" } : {})
  kustomizations = local.kustomizations
  wait_for_sync  = var.unreachable ? "2m" : "10m"
}

module "token" {
  source     = "../../../../modules/flux-configuration"
  depends_on = [module.flux]

  name       = "token"
  cluster_id = var.run.cluster_id
  scope      = "cluster"

  git                   = merge(local.git, { https_user = "x-access-token" })
  kustomizations        = local.kustomizations
  wait_for_sync         = var.run.token_wait
  key_vault_credentials = { key_vault_id = var.run.key_vault_id, https_key = { name = "git-token", version = var.run.token_version } }
}

module "app" {
  source     = "../../../../modules/flux-configuration"
  count      = var.app == null ? 0 : 1
  depends_on = [module.flux]

  name       = "app"
  cluster_id = var.run.cluster_id

  git            = { url = var.app.url }
  kustomizations = { all = {} }

  key_vault_credentials = {
    key_vault_id = var.run.key_vault_id
    github_app = {
      app_id          = var.app.id
      installation_id = var.app.installation_id
      private_key     = { name = "github-app", version = var.app.key_version }
    }
  }
}

data "azurerm_client_config" "this" {}

data "azurerm_kubernetes_cluster" "this" {
  count = var.argocd ? 1 : 0

  name                = basename(var.run.cluster_id)
  resource_group_name = split("/", var.run.cluster_id)[4]
}

# AKS runs a command with the caller's own rights in Kubernetes.
resource "azurerm_role_assignment" "commands" {
  count = var.argocd ? 1 : 0

  scope                = data.azurerm_kubernetes_cluster.this[0].id
  role_definition_name = "Azure Kubernetes Service RBAC Cluster Admin"
  principal_id         = data.azurerm_client_config.this.object_id
}

resource "azurerm_user_assigned_identity" "argocd" {
  count = var.argocd ? 1 : 0

  name                = "argocd"
  resource_group_name = data.azurerm_kubernetes_cluster.this[0].resource_group_name
  location            = data.azurerm_kubernetes_cluster.this[0].location
}

module "argocd" {
  source = "../../../../modules/argocd"
  count  = var.argocd ? 1 : 0

  cluster_id                = var.run.cluster_id
  high_availability_enabled = false # it takes four nodes
  root_application          = { url = "https://github.com/argoproj/argocd-example-apps", path = "guestbook" }

  configuration_settings = { "configs.cm.backslash" = "a\\b" }
  checks                 = { ignore = ["configs.cm.backslash"] }

  workload_identity = {
    identity_id     = azurerm_user_assigned_identity.argocd[0].id
    client_id       = azurerm_user_assigned_identity.argocd[0].client_id
    principal_id    = azurerm_user_assigned_identity.argocd[0].principal_id
    tenant_id       = azurerm_user_assigned_identity.argocd[0].tenant_id
    oidc_issuer_url = data.azurerm_kubernetes_cluster.this[0].oidc_issuer_url
  }

  # The cluster itself, under its public name.
  target_clusters = {
    self = {
      url                   = "https://${data.azurerm_kubernetes_cluster.this[0].fqdn}:443"
      ca_certificate_base64 = data.azurerm_kubernetes_cluster.this[0].kube_config[0].cluster_ca_certificate
      labels                = { live = true }
      annotations           = { awkward = "say \"a,b\" {{ c }} d\\e" }
    }
  }
}
