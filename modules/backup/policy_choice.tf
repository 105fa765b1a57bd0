# Chooses the policy that the instance should use. Azure cannot change a policy, so a schedule that the first policy does not
# fit gets a later one. Its name ends in a digest of the schedule, by which a plan knows it again, and in the plan's time, so
# that no policy is PUT twice.

locals {
  first_policy        = one(azurerm_data_protection_backup_policy_kubernetes_cluster.this)
  first_policy_is_new = can([index([], local.first_policy.id), true][1])
  first_policy_exists = local.first_policy_is_new ? false : can(local.first_policy.id)
  first_policy_id     = local.first_policy_exists ? local.first_policy.id : "${local.vault_id}/backupPolicies/${local.policy_name}"

  # The first policy and the call as text, by input.
  rule_texts = [
    for rules in [!local.first_policy_exists ? [] : [for rule in local.first_policy.retention_rule : merge(rule, one(rule.life_cycle), one(rule.criteria))], local.schedule.retention_rules] : join("; ", [
      for rule in rules : join(" ", compact(concat(
        [rule.name, rule.priority, rule.duration, try(rule.absolute_criteria, null)],
        [for field in ["days_of_week", "weeks_of_month", "months_of_year", "scheduled_backup_times"] : try(join(",", rule[field]), "")],
      )))
    ])
  ]

  asked_schedule = {
    "names.policy"                  = local.policy_name
    "schedule's start and period"   = local.repeats
    "schedule.time_zone"            = try(coalesce(local.schedule.time_zone), "")
    "schedule.retention_days"       = "P${local.schedule.retention_days}D"
    "schedule.retention_rules"      = local.rule_texts[1]
    "schedule.vault_retention_days" = local.has_vault_tier ? "P${local.schedule.vault_retention_days}D" : ""
  }

  first_schedule = !local.first_policy_exists ? {} : {
    "names.policy"                  = local.first_policy.name
    "schedule's start and period"   = join(" ", local.first_policy.backup_repeating_time_intervals)
    "schedule.time_zone"            = try(coalesce(local.first_policy.time_zone), "")
    "schedule.retention_days"       = join(" ", flatten(local.first_policy.default_retention_rule[*].life_cycle[*].duration))
    "schedule.retention_rules"      = local.rule_texts[0]
    "schedule.vault_retention_days" = ""
  }

  first_policy_lacks = nonsensitive([for input, held in local.first_schedule : input if lower(held) != lower(local.asked_schedule[input])])
  first_policy_fits  = !local.has_vault_tier && length(local.first_policy_lacks) == 0
}

locals {
  existing_policy_id = try("${local.vault_id}/backupPolicies/${basename(var.existing_policy.id)}", "")

  # A new instance is created with the first policy, or with the existing one.
  held_policy_id = local.has_instance ? local.held.backup_policy_id : local.has_schedule ? local.first_policy_id : local.existing_policy_id

  # State format. Azure takes a name of 150 characters.
  later_prefix = nonsensitive("${local.vault_id}/backupPolicies/${substr(local.policy_name, 0, 126)}-${substr(sha1(lower(jsonencode(local.asked_schedule))), 0, 8)}-")
  is_on_later  = local.has_instance ? nonsensitive(startswith(lower(local.held_policy_id), lower(local.later_prefix))) : false

  makes_policy = local.has_schedule && !local.is_on_later && !local.first_policy_fits

  policy_id = (
    !local.backs_up ? null :
    !local.has_schedule ? local.existing_policy_id :
    local.is_on_later ? local.held_policy_id :
    local.makes_policy ? "${local.later_prefix}${formatdate("YYYYMMDDhhmmss", plantimestamp())}" : local.first_policy_id
  )
}
