variable "clusters" {
  description = "See ../README.md."
  type = map(object({
    cluster_id             = string
    ring                   = optional(string)
    configuration_settings = optional(map(string), {})
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for cluster in var.clusters :
      can(regex(
        "^/subscriptions/[^/\\s]+/resourcegroups/[^/\\s]+/providers/microsoft\\.containerservice/managedclusters/[\\w-]+$",
        lower(cluster.cluster_id),
      ))
    ])
    error_message = "clusters has a cluster_id that is not the whole Resource ID of an AKS cluster. Arc clusters, fleets, node pools and extensions do not count, and nothing may follow the cluster's name. Correct: ${nonsensitive(join(", ", [for key, cluster in var.clusters : key if !can([regex("^/subscriptions/[^/\\s]+/resourcegroups/[^/\\s]+/providers/microsoft\\.containerservice/managedclusters/[\\w-]+$", lower(cluster.cluster_id)), true][1])]))}."
  }

  validation {
    condition     = length(var.clusters) == length(toset([for key, cluster in var.clusters : try(lower(cluster.cluster_id), key)]))
    error_message = "clusters lists a cluster twice, whatever the letter case. Keep one key of each group: ${nonsensitive(join("; ", [for group in values({ for key, cluster in var.clusters : try(lower(cluster.cluster_id), key) => key... }) : join(", ", group) if length(group) > 1]))}."
  }

  validation {
    condition = alltrue([
      for cluster in var.clusters : alltrue([for key, value in cluster.configuration_settings : trimspace(key) != "" && value != ""])
      if cluster != null
    ])
    error_message = "clusters has a setting with a blank key or an empty value, which the provider cannot send. Complete the entry, or use null to leave it out."
  }

  validation {
    condition = !can(regex(
      "-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----",
      jsonencode([for cluster in var.clusters : cluster.configuration_settings]),
    ))
    error_message = "clusters holds a PEM private key as a public setting. Move it to cluster_protected_settings."
  }

  validation {
    condition = alltrue([
      for settings in [for cluster in var.clusters : cluster.configuration_settings if cluster != null] :
      length(settings) <= 2000 && length(trimsuffix(base64encode(join("", keys(settings), compact(values(settings)))), "==")) <= 1398102
      if length(settings) > 0
    ])
    error_message = "clusters has a settings map over this module's limit of 2,000 keys or 1 MiB. Keep bulk data in a ConfigMap and pass its name."
  }
}
