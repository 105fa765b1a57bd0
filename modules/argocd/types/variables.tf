variable "sso" {
  description = "See ../README.md."
  type = object({
    url              = string
    client_id        = string
    tenant_id        = string
    admin_group_ids  = optional(list(string), [])
    reader_group_ids = optional(list(string), [])
    extra_policy     = optional(string)
  })
  default = null

  validation {
    condition = (
      var.sso == null ? true :
      can(regex("^https://[^\\s/?#]+(/[^\\s?#]*)?$", var.sso.url)) && !can(regex("/auth/callback/?$", var.sso.url))
    )
    error_message = "sso.url must be the https address where users reach Argo CD, such as \"https://argocd.example.com\", without /auth/callback."
  }

  validation {
    condition = var.sso == null ? true : alltrue([
      for id in concat(
        [var.sso.client_id, var.sso.tenant_id],
        var.sso.admin_group_ids,
        var.sso.reader_group_ids,
      ) : can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", id))
    ])
    error_message = "sso has a client, tenant or group ID that is not a GUID. Give each group's object ID, and not its name."
  }
}

variable "target_clusters" {
  description = "See ../README.md."
  type = map(object({
    url                   = optional(string)
    ca_certificate_base64 = optional(string)
    cluster_id            = optional(string)
    role                  = optional(string)
    labels                = optional(map(string), {})
    annotations           = optional(map(string), {})
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for name in keys(var.target_clusters) : can(regex("^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$", name))])
    error_message = "target_clusters has a name that cannot be part of a Secret's name. Use lower-case letters, digits and inner hyphens, with a letter first."
  }

  validation {
    condition     = alltrue([for cluster in var.target_clusters : can(regex("^https://[\\w.-]+(:\\d+)?/?$", cluster.url))])
    error_message = "target_clusters has an entry whose url is missing, or is not an API server's address. Write https://<the cluster's fqdn>:443."
  }

  validation {
    condition = length(var.target_clusters) == length(toset([
      for name, cluster in var.target_clusters : try(replace(lower(cluster.url), "/(:443)?/?$/", ""), name)
    ]))
    error_message = "target_clusters has two entries with one url, and Argo CD would use only the first that it finds. Keep one entry for each cluster."
  }

  validation {
    condition = alltrue([
      for cluster in var.target_clusters :
      can(regex("-----BEGIN CERTIFICATE-----", base64decode(replace(cluster.ca_certificate_base64, "/\\s/", ""))))
    ])
    error_message = "target_clusters has an entry whose ca_certificate_base64 is missing, or is not a PEM certificate in base64. Pass cluster_ca_certificate from the cluster's kube_config as it is."
  }

  validation {
    condition = alltrue([
      for cluster in var.target_clusters :
      can(regex(
        "(?i)^/subscriptions/[^/\\s]+/resourceGroups/[^/\\s]+/providers/Microsoft\\.ContainerService/managedClusters/[\\w-]+$",
        cluster.cluster_id,
      ))
      if can([coalesce(cluster.role), true][1])
    ])
    error_message = "target_clusters has an entry with a role, and with no cluster_id to grant it on. Give the whole Resource ID of that AKS cluster."
  }
}

variable "this_cluster" {
  description = "See ../README.md."
  type        = object({ labels = optional(map(string), {}), annotations = optional(map(string), {}) })
  default     = null
}

variable "root_application" {
  description = "See ../README.md."
  type = object({
    url             = optional(string)
    path            = optional(string)
    revision        = optional(string)
    prune_enabled   = optional(bool, false)
    recurse_enabled = optional(bool, false)
    include         = optional(string)
    project         = optional(string, "default")
    sync_options    = optional(list(string), [])
  })
  default = null

  validation {
    condition     = var.root_application == null ? true : can(coalesce(var.root_application.url))
    error_message = "root_application.url is missing. Give the URL of a Git repository."
  }

  validation {
    condition     = var.root_application == null ? true : can(regex("^[^/\\s\\\\][^\\r\\n\\\\]*$", var.root_application.path))
    error_message = "root_application.path is missing, or is not a folder that Argo CD takes. Write one such as \"apps\", with no slash in front, or \".\" for the whole repository."
  }

  validation {
    condition = (
      var.root_application == null ? true :
      alltrue([for option in var.root_application.sync_options : can(regex("^[A-Z]\\w*=[\\w-]+$", option))])
    )
    error_message = "root_application.sync_options has an element that Argo CD would ignore. Give one option for each element, with no space, as in \"ServerSideApply=true\"."
  }
}
