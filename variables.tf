# The inputs. Each validation reads its own variable only, because Terraform 1.15.0 broke
# the other kind, and the rules of one variable never overlap, so that one
# fault gives one error. Nulls are guarded with ?: because || evaluates both
# sides before Terraform 1.12. Rules on a settings map read no further than its
# limit of 2,000 keys, because the cost of alltrue grows with the square of its list.
#
# Terraform drops the unknown fields of an object type. So a flat object is a map, and a
# rule checks its keys. docs/internals.md has the way for a nested one.

variable "name" {
  description = "Name of the extension on the cluster. Azure also uses it as the Helm release name."
  type        = string
  nullable    = false

  validation {
    condition     = !can(regex("(?i)subscriptions/", var.name))
    error_message = "name is a Resource ID, but a short name such as \"flux\" belongs here. The cluster's ID goes in cluster_id."
  }

  validation {
    condition     = can(regex("^[a-zA-Z0-9][a-zA-Z0-9.-]{0,252}$|(?i:subscriptions/)", var.name))
    error_message = "name must be 1 to 253 letters, digits, hyphens or dots and start with a letter or digit, as in \"flux\". Remove spaces, underscores and other signs."
  }
}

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

variable "extension_type" {
  description = "Type of the extension, such as `microsoft.flux`, in any letter case."
  type        = string
  nullable    = false

  validation {
    condition     = var.extension_type != ""
    error_message = "extension_type is empty. Set it to a type such as \"microsoft.flux\"."
  }

  validation {
    condition     = !can(regex("[\\s\\p{Z}\\p{Cf}]", var.extension_type))
    error_message = "extension_type contains whitespace or an invisible character. Remove it: a type is one word, such as \"microsoft.flux\"."
  }

  validation {
    condition     = !can(regex("(?i)^(/?subscriptions/|Microsoft\\.KubernetesConfiguration/extension)\\S*$", var.extension_type))
    error_message = "extension_type is a Resource ID or the ARM type that all extensions share. Name what to install, such as \"microsoft.flux\"."
  }
}

variable "release" {
  description = <<-EOT
    What to install. A change upgrades in place. Set one field at most. Neither means auto-upgrade on the Stable train.

    - `extension_version`: a version to pin, which stops patches.
    - `release_train`: a train to follow, such as `Preview`.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(keys(var.release), ["extension_version", "release_train"])) == 0
    error_message = one([
      for fields in [["extension_version", "release_train"]] :
      "release has no field ${nonsensitive(join(", ", setsubtract(keys(var.release), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = try(var.release.extension_version == null || var.release.release_train == null, true)
    error_message = "release sets both extension_version and release_train, and the provider takes only one. Keep the train for automatic upgrades, or keep the version, knowing that a pin stops patches."
  }

  validation {
    condition = (
      try(var.release.extension_version, null) == null ? true :
      can(regex("^\\d+\\.\\d+\\.\\d+([-+][0-9A-Za-z.+-]+)?$", var.release.extension_version))
    )
    error_message = "release.extension_version must be a quoted x.y.z or x.y.z-suffix, such as \"1.14.4-msft.10\", with no \"v\" and no spaces. For the latest version, leave it out."
  }

  validation {
    condition     = try(var.release.release_train, null) == null ? true : can(regex("^[^\\s\\p{Z}]+$", var.release.release_train))
    error_message = "release.release_train is blank or contains whitespace. Write one word, such as \"Preview\", or leave it out for Stable."
  }

  validation {
    condition     = !can(regex("(?i)^(latest|v?\\d+(\\.\\S*)?)$", var.release.release_train))
    error_message = "release.release_train holds a version or \"latest\", and neither is a train. Put a version in release.extension_version, or leave both out for the latest Stable release."
  }

  validation {
    condition = !contains(
      [
        "stabel", "stabl", "stabe", "stble", "stabble", "stablle", "satble", "stalbe",
        "preveiw", "previw", "prevew", "privew", "priview", "perview", "prview", "previe",
      ],
      try(lower(var.release.release_train), ""),
    )
    error_message = "release.release_train is a misspelling of \"Stable\" or \"Preview\". Correct it."
  }
}

variable "upgrade" {
  description = <<-EOT
    Options for the deployment that moves a changed `release` in place. Rarely needed.

    - `location`: the region where Azure keeps the deployment's record. Null means that of the cluster's resource group.
    - `release_train`: the train that a pin is looked up on. Null means the one that Azure holds.
    - `resend`: any text, such as a date. A new one sends the whole call again, as a `Failed` extension needs. For one day from then, a deployment can overwrite secrets that were set outside Terraform.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(keys(var.upgrade), ["location", "release_train", "resend"])) == 0
    error_message = one([
      for fields in [["location", "release_train", "resend"]] :
      "upgrade has no field ${nonsensitive(join(", ", setsubtract(keys(var.upgrade), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = try(var.upgrade.location, null) == null ? true : can(regex("^[A-Za-z][A-Za-z0-9 ]*$", var.upgrade.location))
    error_message = "upgrade.location is not a region's name. Write one such as \"westeurope\"."
  }

  validation {
    condition     = try(var.upgrade.release_train, null) == null ? true : can(regex("^[A-Za-z][\\w.-]*$", var.upgrade.release_train))
    error_message = "upgrade.release_train is not a train's name. Write one word, such as \"Preview\", or leave it out."
  }

  validation {
    condition     = try(trimspace(var.upgrade.resend), "absent") != ""
    error_message = "upgrade.resend is empty, which would count as a new text and can overwrite secrets that were set outside Terraform. For no resend, write null."
  }
}

variable "deployments_enabled" {
  description = "False plans no template deployment, for an identity with no rights on the subscription. What needs one then fails the plan, with a step that needs none."
  type        = bool
  default     = true
  nullable    = false
}

variable "namespaces" {
  description = <<-EOT
    Where to install. Set one field at most. Neither lets Azure choose.

    - `release_namespace`: the namespace of a cluster-scoped extension.
    - `target_namespace`: the namespace of a namespace-scoped one.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(keys(var.namespaces), ["release_namespace", "target_namespace"])) == 0
    error_message = one([
      for fields in [["release_namespace", "target_namespace"]] :
      "namespaces has no field ${nonsensitive(join(", ", setsubtract(keys(var.namespaces), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = try(var.namespaces.release_namespace == null || var.namespaces.target_namespace == null, true)
    error_message = "namespaces sets both fields, but an extension has one scope. Keep release_namespace for cluster scope or target_namespace for namespace scope."
  }

  validation {
    condition = (
      try(var.namespaces.release_namespace, null) == null ? true :
      can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", var.namespaces.release_namespace))
    )
    error_message = "namespaces.release_namespace must be an RFC 1123 label: 1 to 63 lower-case letters, digits or hyphens, with no hyphen at either end."
  }

  validation {
    condition = (
      try(var.namespaces.target_namespace, null) == null ? true :
      can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", var.namespaces.target_namespace))
    )
    error_message = "namespaces.target_namespace must be an RFC 1123 label: 1 to 63 lower-case letters, digits or hyphens, with no hyphen at either end."
  }
}

variable "configuration_settings" {
  description = "Public settings, keyed by Helm value path. A null value is left out. Azure keeps a key that you remove."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for i, key in keys(var.configuration_settings) : trimspace(key) != "" if i < 2000])
    error_message = "configuration_settings has a blank key. Name the setting or remove the entry."
  }

  validation {
    condition     = !contains(values(var.configuration_settings), "")
    error_message = "configuration_settings has an empty value, which the provider cannot send. Give a value, or null to leave the key out: ${nonsensitive(join(", ", [for key, value in var.configuration_settings : key if value == ""]))}."
  }

  validation {
    condition = !anytrue([
      for i, value in values(var.configuration_settings) : can(regex("-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----", value)) if i < 2000
    ])
    error_message = "configuration_settings holds a PEM private key, which anyone who can read the extension could fetch. Move it to configuration_protected_settings."
  }

  validation {
    # length() counts characters. 1 MiB of bytes is 1,398,102 characters of unpadded base64.
    condition = length(var.configuration_settings) <= 2000 && length(trimsuffix(base64encode(
      join("", keys(var.configuration_settings), compact(values(var.configuration_settings)))
    ), "==")) <= 1398102
    error_message = "configuration_settings is over this module's limit of 2,000 keys or 1 MiB. Keep bulk data in a ConfigMap and pass its name."
  }
}

variable "configuration_protected_settings" {
  description = "Secret settings. Azure replaces this map whole, so pass every key each time. The values are kept in the state."
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true

  validation {
    condition     = alltrue([for i, key in keys(var.configuration_protected_settings) : trimspace(key) != "" if i < 2000])
    error_message = "configuration_protected_settings has a blank key. Name the setting or remove the entry."
  }

  validation {
    condition     = alltrue([for i, value in values(var.configuration_protected_settings) : value != null && value != "" if i < 2000])
    error_message = "configuration_protected_settings has an empty or null value, which the provider cannot send. Check that every secret was found, or remove the entry."
  }

  validation {
    condition = length(var.configuration_protected_settings) <= 2000 && length(trimsuffix(base64encode(
      join("", keys(var.configuration_protected_settings), compact(values(var.configuration_protected_settings)))
    ), "==")) <= 1398102
    error_message = "configuration_protected_settings is over this module's limit of 2,000 keys or 1 MiB. Keep bulk data in a Secret and pass its name."
  }
}

variable "plan" {
  description = <<-EOT
    The Marketplace plan to buy. Null for an extension that is not a Marketplace offer.

    - `name`, `product`, `publisher`: the plan's, the offer's and the publisher's IDs, from the offer's usage information.
    - `promotion_code`, `version`: only if the publisher gave you one.
  EOT
  type        = map(string)
  default     = null

  validation {
    condition = length(setsubtract(keys(merge({}, var.plan)), ["name", "product", "publisher", "promotion_code", "version"])) == 0
    error_message = one([
      for fields in [["name", "product", "publisher", "promotion_code", "version"]] :
      "plan has no field ${nonsensitive(join(", ", setsubtract(keys(merge({}, var.plan)), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition = var.plan == null ? true : alltrue([
      for field, value in merge({ name = null, product = null, publisher = null }, var.plan) : value == null
      ? contains(["promotion_code", "version"], field)
      : trimspace(value) != ""
    ])
    error_message = "plan has a blank field, or lacks one. Copy name, product and publisher from the offer's usage information, and leave out promotion_code and version if you have none."
  }
}

variable "timeouts" {
  description = <<-EOT
    How long to wait for the extension, such as `45m`.

    - `create`, `delete`: null means 30 minutes.
    - `update`: also the wait for an upgrade. Null means 30 minutes, and 3 hours for an upgrade.
    - `read`: null means 5 minutes.
  EOT
  type        = map(string)
  default     = null

  validation {
    condition = length(setsubtract(keys(merge({}, var.timeouts)), ["create", "read", "update", "delete"])) == 0
    error_message = one([
      for fields in [["create", "read", "update", "delete"]] :
      "timeouts has no field ${nonsensitive(join(", ", setsubtract(keys(merge({}, var.timeouts)), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition = var.timeouts == null ? true : alltrue([
      for value in values(var.timeouts) : value == null ? true : can(regex("^((\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h))+$", value))
    ])
    error_message = "timeouts holds a value that is not a Go duration. Write a number and a lower-case unit (s, m or h) with no space, such as \"45m\" or \"1h30m\"."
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
