# What is wrong with a schedule that the validations let through. What is unknown at plan is checked at apply.

locals {
  days_in = { Y = 365, M = 30, W = 7, D = 1 }

  # The first backup of a month is also the first of its day.
  also_takes = {
    firstofday   = ["firstofweek", "firstofmonth", "firstofyear"]
    firstofmonth = ["firstofyear"]
  }

  # With one backup a day, each is the first of its day.
  take_all = concat(["allbackup"], local.hours >= 24 ? ["firstofday"] : [], local.hours >= 168 ? ["firstofweek"] : [])

  ranked = jsondecode(local.ranks_are_unknown ? "[]" : nonsensitive(jsonencode([
    for i, rule in var.schedule.retention_rules : merge(local.matchers[i], {
      label     = issensitive(rule.name) ? "retention_rules[${i}]" : "\"${rule.name}\""
      priority  = rule.priority
      days      = sum(concat([0], [for part in regexall("(\\d+)([YMWD])", rule.duration) : part[0] * local.days_in[part[1]]]))
      takes_all = local.matchers[i].calendar == "" && contains(local.take_all, local.matchers[i].absolute)
    })
  ])))

  # For each rule, the longer ones that never get a backup because it outranks them.
  hidden_by = [
    for first in local.ranked : [
      for rule in local.ranked : rule.label
      if first.priority < rule.priority && first.days < rule.days && anytrue([
        first.takes_all,
        first.absolute == rule.absolute && first.calendar == rule.calendar,
        "${first.calendar}${rule.calendar}" == "" && contains(lookup(local.also_takes, first.absolute, []), rule.absolute),
      ])
    ]
  ]

  findings = concat(
    [
      for i, hidden in local.hidden_by : {
        rule    = "hidden_rule"
        message = "The retention rule ${local.ranked[i].label} takes every backup that these longer rules would keep, so they never apply: ${join(", ", hidden)}. A backup gets only the rule with the lowest priority number. Give the longer rules lower numbers."
      } if length(hidden) > 0
    ],
    [
      for labels in values({ for rule in local.ranked : rule.priority => rule.label... }) : {
        rule    = "hidden_rule"
        message = "The retention rules ${join(" and ", labels)} have one priority, so either may hide the other. Give the longer rule a lower number."
      } if length(labels) > 1
    ],
    local.interval_is_listed ? [] : [{
      rule    = "unlisted_interval"
      message = "schedule.interval_hours is not an interval that Microsoft lists, so Azure may refuse the policy. Use 4, 6, 8, 12, 24 or 168."
    }],
  )
}
