variable "clusters" {
  description = "The clusters, under keys that are known at plan. `ring` names an entry of `rings`. `configuration_settings` is laid over the shared map."
  type = map(object({
    cluster_id             = string
    ring                   = optional(string)
    configuration_settings = optional(map(string), {})
  }))
  nullable = false

  validation {
    # One match over the joined IDs, since a pattern is compiled anew for every call.
    condition = length(var.clusters) == length(regexall(
      "(?i)\\x00/subscriptions/[^/\\s]+/resourceGroups/[^/\\s]+/providers/Microsoft\\.ContainerService/managedClusters/[\\w-]+\\x01",
      join("", [for cluster in var.clusters : "\u0000${try(coalesce(cluster.cluster_id), "")}\u0001"]),
    ))
    error_message = "clusters has a cluster_id that is not the whole Resource ID of an AKS cluster. Arc clusters, fleets, node pools and extensions do not count, and nothing may follow the cluster's name. Correct: ${nonsensitive(join(", ", [for key, cluster in var.clusters : key if !can([regex("(?i)^/subscriptions/\\S+/managedClusters/[\\w-]+$", cluster.cluster_id), true][1])]))}."
  }

  validation {
    condition     = length(var.clusters) == length(toset([for key, cluster in var.clusters : try(lower(cluster.cluster_id), key)]))
    error_message = "clusters lists a cluster twice, whatever the letter case. Keep one key of each group: ${nonsensitive(join("; ", [for group in values({ for key, cluster in var.clusters : try(lower(cluster.cluster_id), key) => key... }) : join(", ", group) if length(group) > 1]))}."
  }

  validation {
    condition     = alltrue([for cluster in var.clusters : alltrue([for key, value in cluster.configuration_settings : trimspace(key) != "" && value != null && value != ""]) if cluster != null])
    error_message = "clusters has a setting with a blank key or an empty or null value, which the provider cannot send. Complete the entry or remove it."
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

variable "rings" {
  description = "The `release` of each ring, by the ring's name. A cluster in no ring takes `release`. `version`, `train` and `release` exist only to be refused."
  type = map(object({
    extension_version = optional(string)
    release_train     = optional(string)
    version           = optional(string)
    train             = optional(string)
    release           = optional(map(string))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for ring in var.rings : try(ring.version == null && ring.train == null && ring.release == null, false)])
    error_message = "rings has an entry that would not be read. Write each as { extension_version = \"1.2.3\" }, as { release_train = \"Preview\" }, or as {} for Stable."
  }

  validation {
    condition     = alltrue([for ring in var.rings : try(ring.extension_version == null || ring.release_train == null, true)])
    error_message = "rings has an entry with both extension_version and release_train, and the provider takes only one. Keep the train for automatic upgrades, or keep the version, knowing that a pin stops patches."
  }

  validation {
    condition     = alltrue([for ring in var.rings : can(regex("^\\d+\\.\\d+\\.\\d+([-+][0-9A-Za-z.+-]+)?$", ring.extension_version)) if try(ring.extension_version != null, false)])
    error_message = "rings has an extension_version that is not a quoted x.y.z or x.y.z-suffix. For the latest version, leave it out."
  }

  validation {
    # The last test is the root's: dropping at most one letter from each word makes them equal.
    condition = !anytrue([
      for train in [for ring in var.rings : lower(ring.release_train) if try(ring.release_train != null, false)] :
      can(regex("^$|[\\s\\p{Z}]|^(latest|v?\\d+(\\.\\S*)?)$", train)) || (can(regex("^[a-z]{5,8}$", train)) && anytrue([
        for i in range(9) : can(regex(
          "^(s?table|st?able|sta?ble|stab?le|stabl?e|stable?|p?review|pr?eview|pre?view|prev?iew|previ?ew|previe?w|preview?)$",
          "${substr(train, 0, i)}${substr(train, i + 1, -1)}",
        ))
      ])) if !contains(["stable", "preview"], train)
    ])
    error_message = "rings has a release_train that is blank, padded, a version, \"latest\" or a misspelling. Write a train such as \"Preview\", or leave it out for Stable."
  }
}

variable "cluster_protected_settings" {
  description = "Secret settings for single clusters, by the keys of `clusters`. Each is laid over the shared protected map."
  type        = map(map(string))
  default     = {}
  nullable    = false
  sensitive   = true

  validation {
    condition     = alltrue([for settings in var.cluster_protected_settings : alltrue([for key, value in settings : trimspace(key) != "" && value != null && value != ""]) if settings != null])
    error_message = "cluster_protected_settings has a blank key or an empty or null value, which the provider cannot send. Check that every secret was found, or remove the entry."
  }

  validation {
    condition = alltrue([
      for settings in var.cluster_protected_settings :
      length(settings) <= 2000 && length(trimsuffix(base64encode(join("", keys(settings), compact(values(settings)))), "==")) <= 1398102
      if settings != null
    ])
    error_message = "cluster_protected_settings has a map over this module's limit of 2,000 keys or 1 MiB. Keep bulk data in a Secret and pass its name."
  }
}

variable "reinstall_approved_rings" {
  description = "Rings whose clusters may be reinstalled although `prevent_replacement` is on. `default` stands for the clusters in no ring."
  type        = set(string)
  default     = []
  nullable    = false
}
