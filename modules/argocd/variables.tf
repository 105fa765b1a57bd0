variable "name" {
  description = "Name of the extension on the cluster."
  type        = string
  default     = "argocd"
  nullable    = false
}

variable "namespace" {
  description = "Namespace that Argo CD runs in."
  type        = string
  default     = "argocd"
  nullable    = false
}

variable "high_availability_enabled" {
  description = "Run Redis with replicas, which needs four nodes."
  type        = bool
  default     = true
  nullable    = false
}

variable "application_namespaces" {
  description = "Further namespaces whose Applications it watches. A star is a wildcard."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for name in var.application_namespaces : can(regex("^[a-z0-9*]([a-z0-9*-]{0,61}[a-z0-9*])?$", name))])
    error_message = "application_namespaces has an element that is not one namespace's name. Give one for each element, in lower case."
  }
}

variable "workload_identity" {
  description = <<-EOT
    A user-assigned identity, to pull from registries and to deploy to `target_clusters`. Null means none.

    - `identity_id`, `client_id`, `principal_id`, `tenant_id`: the identity's Resource ID and its three GUIDs.
    - `oidc_issuer_url`: the cluster's issuer.
    - `registry_ids`: Resource IDs of container registries to pull from, under keys that are known at plan.
    - `registry_role`: the role that it gets on each. Null means `AcrPull`.
  EOT
  type        = any
  default     = null
}

variable "sso" {
  description = <<-EOT
    Sign-in with Microsoft Entra ID, with no client secret. Null means none. Whoever is in no group may do nothing.

    - `url`: where users reach Argo CD.
    - `client_id`, `tenant_id`: of the Entra application.
    - `admin_group_ids`, `reader_group_ids`: object IDs of the groups that may do everything, and that may look.
    - `extra_policy`: further lines for Argo CD's policy.csv.
  EOT
  type        = any
  default     = null
}

variable "local_admin_enabled" {
  description = "Keep the built-in user `admin`. Null means on without `sso`, and off with it."
  type        = bool
  default     = null
}

variable "metrics_enabled" {
  description = "Publish metrics to Azure's managed Prometheus, which the cluster must have."
  type        = bool
  default     = false
  nullable    = false
}

variable "node_selector" {
  description = "Node labels that every pod must run on, Redis's included. Write them as Kubernetes does: the module escapes the dots."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "tolerated_taints" {
  description = "Keys of the taints that every pod tolerates, whatever their value and effect."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for key in var.tolerated_taints : can(regex("^([a-z0-9.-]+/)?[A-Za-z0-9]([\\w.-]*[A-Za-z0-9])?$", key))])
    error_message = "tolerated_taints has an element that is not a taint's key. For \"workload=gitops:NoSchedule\", write \"workload\"."
  }
}
