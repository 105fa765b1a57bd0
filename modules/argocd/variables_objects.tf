variable "target_clusters" {
  description = <<-EOT
    Other AKS clusters to deploy to, by the name that Argo CD shows. It needs `workload_identity`, and stores no credential.

    - `url`: the cluster's API server.
    - `ca_certificate_base64`: its certificate authority, as its kubeconfig has it.
    - `cluster_id`, `role`: the role to grant the identity on that cluster, such as `Azure Kubernetes Service RBAC Cluster Admin`. With no `role`, none is granted.
    - `labels`, `annotations`: an ApplicationSet selects clusters by the first, and reads facts from the second.
  EOT
  type        = any
  default     = {}
  nullable    = false
}

variable "this_cluster" {
  description = "`labels` and `annotations` for the cluster that Argo CD runs on, as for a target. Null means none."
  type        = any
  default     = null
}

variable "root_application" {
  description = <<-EOT
    The first Application, named `root`. It syncs by itself, and has no finalizer. Null means none.

    - `url`, `path`: a Git repository, and the folder in it.
    - `revision`: a branch, a tag or a commit, in quotes. Null means `HEAD`.
    - `prune_enabled`: delete what leaves that folder. Null means false.
  EOT
  type        = map(string)
  default     = null

  validation {
    condition = length(setsubtract(keys(merge({}, var.root_application)), ["url", "path", "revision", "prune_enabled"])) == 0
    error_message = one([
      for fields in [["url", "path", "revision", "prune_enabled"]] :
      "root_application has no field ${nonsensitive(join(", ", setsubtract(keys(merge({}, var.root_application)), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = var.root_application == null ? true : can(regex("^((https?|ssh)://|[\\w.-]+@[\\w.-]+:)\\S+$", var.root_application.url))
    error_message = "root_application.url is missing, or is not a Git URL. Write https://host/path, ssh://user@host/path or user@host:path."
  }

  validation {
    condition     = var.root_application == null ? true : can(regex("^[^/\\s\\\\][^\\r\\n\\\\]*$", var.root_application.path))
    error_message = "root_application.path is missing, or is not a folder that Argo CD takes. Write one such as \"apps\", with no slash in front, or \".\" for the whole repository."
  }

  validation {
    condition     = contains(["true", "false"], lower(try(coalesce(var.root_application.prune_enabled), "false")))
    error_message = "root_application.prune_enabled must be true or false."
  }
}
