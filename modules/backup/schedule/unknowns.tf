# The tests for a value that is unknown at plan.

locals {
  has_vault_tier    = nonsensitive(can([floor(var.schedule.vault_retention_days), true][1]))
  rules_are_unknown = can([index([], length(var.schedule.retention_rules)), true][1])
  ranks_are_unknown = can([index([], jsonencode([var.schedule.retention_rules, var.schedule.interval_hours])), true][1])

  # Weekly is not in Microsoft's list, but its own landing-zone sample uses it. An unknown interval passes.
  interval_is_listed = can([index([4, 6, 8, 12, 24, 168], var.schedule.interval_hours), true][1])
}
