# Backup's schedule in its exact type, and as text that a policy in Azure can be compared with. It has no resources.

locals {
  hours    = var.schedule.interval_hours
  interval = local.hours == 168 ? "P1W" : local.hours % 24 == 0 ? "P${local.hours / 24}D" : "PT${local.hours}H"
  repeats  = "R/${var.schedule.start_time}/${local.interval}"

  has_held   = nonsensitive(var.held != null)
  held_rules = local.has_held ? [for rule in var.held.retention_rule : merge(rule, one(rule.life_cycle), one(rule.criteria))] : []
  calendar   = ["days_of_week", "weeks_of_month", "months_of_year", "scheduled_backup_times"]

  rule_texts = {
    for side, rules in { held = local.held_rules, asked = var.schedule.retention_rules } : side => join("; ", [
      for rule in rules : join(" ", compact(concat(
        [rule.name, rule.priority, rule.duration, try(rule.absolute_criteria, null)],
        [for field in local.calendar : try(join(",", rule[field]), "")],
      )))
    ])
  }

  # Which backups each rule takes. "calendar" is empty for a rule that has only absolute_criteria.
  matchers = [
    for rule in var.schedule.retention_rules : {
      absolute = lower(join("", rule.absolute_criteria[*]))
      calendar = lower(join(" ", compact([for field in local.calendar : try(join(",", rule[field]), "")])))
    }
  ]

  # State format: a later policy's name has a digest of these.
  asked_texts = {
    "schedule's start and period"   = local.repeats
    "schedule.time_zone"            = try(coalesce(var.schedule.time_zone), "")
    "schedule.retention_days"       = "P${var.schedule.retention_days}D"
    "schedule.retention_rules"      = local.rule_texts.asked
    "schedule.vault_retention_days" = local.has_vault_tier ? "P${var.schedule.vault_retention_days}D, copied" : ""
  }

  held_texts = !local.has_held ? {} : {
    "schedule's start and period"   = join(" ", var.held.backup_repeating_time_intervals)
    "schedule.time_zone"            = try(coalesce(var.held.time_zone), "")
    "schedule.retention_days"       = join(" ", flatten(var.held.default_retention_rule[*].life_cycle[*].duration))
    "schedule.retention_rules"      = local.rule_texts.held
    "schedule.vault_retention_days" = ""
  }
}
