variable "schedule" {
  description = "See ../README.md."
  type = object({
    interval_hours       = optional(number, 4)
    start_time           = optional(string, "2025-01-01T00:00:00+00:00")
    time_zone            = optional(string)
    retention_days       = optional(number, 7)
    vault_retention_days = optional(number)
    retention_rules = optional(list(object({
      name                   = string
      priority               = number
      duration               = string
      absolute_criteria      = optional(string)
      days_of_week           = optional(set(string))
      weeks_of_month         = optional(set(string))
      months_of_year         = optional(set(string))
      scheduled_backup_times = optional(set(string))
    })), [])
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.schedule.interval_hours >= 1 && floor(var.schedule.interval_hours) == var.schedule.interval_hours
    error_message = "schedule.interval_hours must be a whole number of hours, such as 4, or 168 for weekly."
  }

  validation {
    condition     = can(timeadd(var.schedule.start_time, "0s"))
    error_message = "schedule.start_time must be an RFC 3339 time, such as \"2025-01-01T02:00:00+00:00\"."
  }

  validation {
    condition     = var.schedule.retention_days >= 1 && floor(var.schedule.retention_days) == var.schedule.retention_days
    error_message = "schedule.retention_days must be a whole number of at least 1."
  }

  validation {
    condition = (
      var.schedule.vault_retention_days == null ? true :
      var.schedule.vault_retention_days >= 1 && floor(var.schedule.vault_retention_days) == var.schedule.vault_retention_days
    )
    error_message = "schedule.vault_retention_days must be a whole number of at least 1. For no copy in the vault, leave it out."
  }

  validation {
    condition = (
      var.schedule.vault_retention_days == null ||
      !anytrue([for rule in var.schedule.retention_rules : lower(rule.name) == "vault"])
    )
    error_message = "schedule.retention_rules has a rule named \"Vault\", a name that is kept for the rule that vault_retention_days makes. Give it another name."
  }

  validation {
    condition     = alltrue([for rule in var.schedule.retention_rules : can(regex("^P(\\d+[YMWD])+$", rule.duration))])
    error_message = "schedule.retention_rules has a duration that is not ISO 8601. Write one such as \"P30D\", \"P12W\" or \"P6M\"."
  }

  validation {
    condition = alltrue([
      for rule in var.schedule.retention_rules :
      anytrue([for field, value in rule : value != null if !contains(["name", "priority", "duration"], field)])
    ])
    error_message = "schedule.retention_rules has a rule that matches no backup. Give absolute_criteria, such as \"FirstOfWeek\", or days_of_week. They go on the rule itself, not in a criteria block."
  }

  validation {
    condition = length(var.schedule.retention_rules) + 1 == length(toset(concat(
      ["default"],
      [for rule in var.schedule.retention_rules : lower(rule.name)],
    )))
    error_message = "schedule.retention_rules repeats a name, or uses \"Default\", which is the rule that retention_days makes. Give each rule a name of its own."
  }
}

variable "held" {
  description = "The first policy as azurerm reads it, or null while there is none."
  type = object({
    backup_repeating_time_intervals = list(string)
    time_zone                       = string
    default_retention_rule          = list(object({ life_cycle = list(object({ duration = string })) }))

    retention_rule = list(object({
      name       = string
      priority   = number
      life_cycle = list(object({ duration = string }))

      criteria = list(object({
        absolute_criteria      = string
        days_of_week           = set(string)
        weeks_of_month         = set(string)
        months_of_year         = set(string)
        scheduled_backup_times = set(string)
      }))
    }))
  })
  default = null
}
