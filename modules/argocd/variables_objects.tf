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
    - `recurse_enabled`: also read subfolders, which Argo CD skips by default. Null means false.
    - `include`: a glob of the files to read, such as `*.yaml`. Null means all.
    - `project`: an Argo CD project that you create. Null means `default`.
    - `sync_options`: a list, such as `["ServerSideApply=true"]`.
  EOT
  type        = any
  default     = null

  # The exact type would turn the number 1.10 into "1.1".
  validation {
    condition     = !can(regex("^\\d+\\.\\d+$", jsonencode(var.root_application.revision)))
    error_message = "root_application.revision is a number with a dot and no quotes, so Argo CD could sync another tag. Quote it, as in \"1.10\"."
  }
}
