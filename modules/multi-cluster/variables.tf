variable "clusters" {
  description = <<-EOT
    The clusters, under keys that are known at plan.

    - `cluster_id`: Resource ID of an AKS cluster.
    - `ring`: the entry of `rings` whose release it takes. Null means `release`.
    - `configuration_settings`: laid over the shared map. A null value leaves a shared key out.
  EOT
  type        = any
  nullable    = false
}

variable "rings" {
  description = <<-EOT
    Rings by name. A ring is a group of clusters that take the same release.

    - `extension_version`, `release_train`: as in `release`. Set one at most.
  EOT
  type        = map(map(string))
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(
      flatten([for entry in values(var.rings) : entry == null ? [] : keys(entry)]),
      ["extension_version", "release_train"],
    )) == 0
    error_message = one([
      for fields in [["extension_version", "release_train"]] :
      "An entry of rings has no field ${nonsensitive(join(", ", setsubtract(flatten([for entry in values(var.rings) : entry == null ? [] : keys(entry)]), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = alltrue([for ring in var.rings : try(ring.extension_version == null || ring.release_train == null, true)])
    error_message = "rings has an entry with both extension_version and release_train, and the provider takes only one. Keep the train for automatic upgrades, or keep the version, knowing that a pin stops patches."
  }

  validation {
    condition = alltrue([
      for ring in var.rings : can(regex("^\\d+\\.\\d+\\.\\d+([-+][0-9A-Za-z.+-]+)?$", ring.extension_version))
      if try(ring.extension_version != null, false)
    ])
    error_message = "rings has an extension_version that is not a quoted x.y.z or x.y.z-suffix. For the latest version, leave it out."
  }

  validation {
    condition = !anytrue([
      for train in [for ring in var.rings : lower(ring.release_train) if try(ring.release_train != null, false)] :
      can(regex("^$|[\\s\\p{Z}]|^(latest|v?\\d+(\\.\\S*)?)$", train)) || contains(
        [
          "stabel", "stabl", "stabe", "stble", "stabble", "stablle", "satble", "stalbe",
          "preveiw", "previw", "prevew", "privew", "priview", "perview", "prview", "previe",
        ],
        train,
      )
    ])
    error_message = "rings has a release_train that is blank, padded, a version, \"latest\" or a misspelling. Write a train such as \"Preview\", or leave it out for Stable."
  }
}

variable "upgrades" {
  description = <<-EOT
    Options for the deployments that move a ring's changed release in place, by the ring's name. `default` stands for the clusters in no ring. Rarely needed.

    - `location`: the region where Azure keeps the deployments' records. Rings without a `location` use the first one given. If none is given, they use the region of the first cluster's resource group.
    - `release_train`: the train that a pin is looked up on. Null means the one that Azure holds.
    - `resend`: any text, such as a date. A new one sends the whole call to the ring's clusters again. For one day from then, a deployment can overwrite secrets that were set outside Terraform.
  EOT
  type        = map(map(string))
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(
      flatten([for entry in values(var.upgrades) : entry == null ? [] : keys(entry)]),
      ["location", "release_train", "resend"],
    )) == 0
    error_message = one([
      for fields in [["location", "release_train", "resend"]] :
      "An entry of upgrades has no field ${nonsensitive(join(", ", setsubtract(flatten([for entry in values(var.upgrades) : entry == null ? [] : keys(entry)]), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition = alltrue([
      for upgrade in var.upgrades : can(regex("^[A-Za-z][A-Za-z0-9 ]*$", upgrade.location)) if try(upgrade.location != null, false)
    ])
    error_message = "upgrades has a location that is not a region's name. Write one such as \"westeurope\"."
  }

  validation {
    condition = alltrue([
      for upgrade in var.upgrades : can(regex("^[A-Za-z][\\w.-]*$", upgrade.release_train)) if try(upgrade.release_train != null, false)
    ])
    error_message = "upgrades has a release_train that is not a train's name. Write one word, such as \"Preview\", or leave it out."
  }

  validation {
    condition     = alltrue([for upgrade in var.upgrades : try(trimspace(upgrade.resend), "absent") != ""])
    error_message = "upgrades has an empty resend, which would count as a new text and can overwrite secrets that were set outside Terraform. For no resend, write null."
  }
}

variable "cluster_protected_settings" {
  description = "Secret settings for single clusters, by the keys of `clusters`. Each is laid over the shared protected map."
  type        = map(map(string))
  default     = {}
  nullable    = false
  sensitive   = true

  validation {
    condition = alltrue([
      for settings in var.cluster_protected_settings :
      alltrue([for key, value in settings : trimspace(key) != "" && value != null && value != ""]) if settings != null
    ])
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
  description = "Rings in which a new name, type or `cluster_id` may reinstall although `prevent_replacement` is on. `default` stands for the clusters in no ring."
  type        = set(string)
  default     = []
  nullable    = false
}
