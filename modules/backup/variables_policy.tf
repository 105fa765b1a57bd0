variable "existing_policy" {
  description = <<-EOT
    A policy of the same vault to use. The module then creates none, and does not read `schedule`. A change is made in place.

    - `id`: its Resource ID.
  EOT
  type        = map(string)
  default     = null

  validation {
    condition     = length(setsubtract(keys(merge({}, var.existing_policy)), ["id"])) == 0
    error_message = "existing_policy has no field ${nonsensitive(join(", ", setsubtract(keys(merge({}, var.existing_policy)), ["id"])))}. Its only field is id."
  }

  validation {
    condition = (
      var.existing_policy == null ? true :
      can(regex(
        "(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.DataProtection/backupVaults/[^/]+/backupPolicies/[\\w-]+$",
        var.existing_policy.id,
      ))
    )
    error_message = "existing_policy.id must be the whole Resource ID of a policy: <vault ID>/backupPolicies/<name>."
  }
}

variable "schedule" {
  description = <<-EOT
    When to back up, and how long to keep each backup. A change moves the instance to a new policy.

    - `interval_hours`: 4, 6, 8, 12, 24, or 168 for weekly.
    - `start_time`: an RFC 3339 time that the intervals count from.
    - `time_zone`: a Windows name, such as `W. Europe Standard Time`. Null means UTC.
    - `retention_days`: for a backup that no rule matches.
    - `vault_retention_days`: also copy each day's first backup into the vault, whichever rule takes that backup, and keep it there this long. Null means no copy.
    - `retention_rules`: keep some backups for another time. When adopting, list them in the policy's order.
      - `name`, `priority`: a backup gets only the matching rule with the lowest number, so give longer rules lower numbers.
      - `duration`: ISO 8601, such as `P30D` or `P12W`.
      - `absolute_criteria` (such as `FirstOfWeek`), `days_of_week`, `weeks_of_month`, `months_of_year`, `scheduled_backup_times`: which backups it matches, as the provider spells them.
  EOT
  type        = any
  default     = {}
  nullable    = false
}

variable "contents" {
  description = <<-EOT
    What to back up. By default every namespace that Azure Backup takes, with its supported volumes. A change is made in place.

    - `volume_snapshots_enabled`: snapshot persistent volumes.
    - `cluster_scoped_resources_enabled`: include objects that are in no namespace.
    - `included_namespaces`, `excluded_namespaces`: empty means no limit.
    - `included_resource_types`, `excluded_resource_types`: likewise, such as `secrets`.
    - `label_selectors`: only objects with these labels, each as `key=value`.
  EOT
  type        = any
  default     = {}
  nullable    = false
}
