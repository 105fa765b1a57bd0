# Generated from the root module's variables.tf by "make pre-commit". Do not edit.

variable "cluster_id" {
  description = "Resource ID of the AKS cluster, in any letter case."
  type        = string
  nullable    = false

  validation {
    condition     = !can(regex("(?i)/providers/Microsoft\\.Kubernetes/connectedClusters/", var.cluster_id))
    error_message = "cluster_id names an Arc-connected cluster, and this module is for AKS. Use the azurerm_arc_kubernetes_cluster_extension resource."
  }

  validation {
    condition     = !can(regex("(?i)/providers/Microsoft\\.ContainerService/fleets/", var.cluster_id))
    error_message = "cluster_id names a fleet, which takes no extensions. Pass the ID of a member cluster, or several to modules/multi-cluster."
  }

  validation {
    condition     = !can(regex("(?i)/providers/Microsoft\\.ContainerService/managedClusters/[^/]+/agentPools/", var.cluster_id))
    error_message = "cluster_id names a node pool. Pass the cluster's own ID: remove \"/agentPools/\" and what follows it."
  }

  validation {
    condition = (
      !can(regex("(?i)/providers/Microsoft\\.ContainerService/managedClusters/[^/]+/\\S", var.cluster_id)) ||
      can(regex("(?i)/managedClusters/[^/]+/agentPools/", var.cluster_id))
    )
    error_message = "cluster_id names something inside a cluster, such as an extension. Remove everything after the cluster's name."
  }

  validation {
    # The second pattern stands aside for the four rules above.
    condition = (
      can(regex(
        "(?i)^/subscriptions/[^/\\s]+/resourceGroups/[^/\\s]+/providers/Microsoft\\.ContainerService/managedClusters/[\\w-]+$",
        var.cluster_id,
      )) ||
      can(regex(
        "(?i)/providers/Microsoft\\.(Kubernetes/connectedClusters/|ContainerService/(fleets/|managedClusters/[^/]+/\\S))",
        var.cluster_id,
      ))
    )
    error_message = "cluster_id must be the whole Resource ID of an AKS cluster, with no space, quote, line break or trailing slash: /subscriptions/<id>/resourceGroups/<group>/providers/Microsoft.ContainerService/managedClusters/<name>. Pass the id of an azurerm_kubernetes_cluster."
  }
}

variable "prevent_replacement" {
  description = "The guard: fails a plan in which a change could be made only by deleting something and creating it again. `-replace` passes."
  type        = bool
  default     = true
  nullable    = false
}

variable "adopting" {
  description = "Set for the run that imports or moves in what already exists. It fails a plan that would create, replace or upgrade it instead."
  type        = bool
  default     = false
  nullable    = false
}

variable "checks" {
  description = <<-EOT
    What to do about a finding, which is something that is probably wrong.

    - `level`: `error`, the default, fails on a leak, a lost value or what cannot work, and warns on the rest. `strict` fails on every finding, `warn` on none, and `off` prints nothing.
    - `ignore`: a list of rule names and setting keys to pass over.
  EOT
  type        = any
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(keys(var.checks), ["level", "ignore"])) == 0
    error_message = one([
      for fields in [["level", "ignore"]] :
      "checks has no field ${nonsensitive(join(", ", setsubtract(keys(var.checks), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = contains(["warn", "error", "strict", "off"], try(lower(var.checks.level), "error"))
    error_message = "checks.level is not a known level. Use \"warn\", \"error\", \"strict\" or \"off\"."
  }
}
