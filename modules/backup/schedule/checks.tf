# What is wrong with a schedule that the validations let through.

locals {
  findings = local.interval_is_listed ? [] : [{
    rule    = "unlisted_interval"
    message = "schedule.interval_hours is not an interval that Microsoft lists, so Azure may refuse the policy. Use 4, 6, 8, 12, 24 or 168."
  }]
}
