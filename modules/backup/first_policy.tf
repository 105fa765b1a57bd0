# The first policy that the call makes. It stays until backups are turned off or destroyed, whichever policy the instance uses.

locals {
  has_schedule     = local.backs_up && nonsensitive(var.existing_policy == null)
  has_first_policy = local.has_schedule || (local.backs_up && module.once.had.policy)

  policy_name = try(coalesce(var.names.policy), local.default_name)
}

resource "azurerm_data_protection_backup_policy_kubernetes_cluster" "this" {
  count = local.has_first_policy ? 1 : 0

  name                            = local.policy_name
  resource_group_name             = local.vault[4]
  vault_name                      = local.vault[8]
  backup_repeating_time_intervals = [module.schedule.repeats]
  time_zone                       = local.schedule.time_zone

  default_retention_rule {
    life_cycle {
      data_store_type = "OperationalStore"
      duration        = "P${local.schedule.retention_days}D"
    }
  }

  dynamic "retention_rule" {
    for_each = nonsensitive(local.schedule.retention_rules)
    iterator = rule

    content {
      name     = rule.value.name
      priority = rule.value.priority

      life_cycle {
        data_store_type = "OperationalStore"
        duration        = rule.value.duration
      }

      criteria {
        absolute_criteria      = rule.value.absolute_criteria
        days_of_week           = rule.value.days_of_week
        weeks_of_month         = rule.value.weeks_of_month
        months_of_year         = rule.value.months_of_year
        scheduled_backup_times = rule.value.scheduled_backup_times
      }
    }
  }

  depends_on = [terraform_data.rules, module.drop_guard]

  lifecycle {
    ignore_changes       = all
    replace_triggered_by = [terraform_data.replace["policy"].input[0]]
  }
}

moved {
  from = azurerm_data_protection_backup_policy_kubernetes_cluster.this
  to   = azurerm_data_protection_backup_policy_kubernetes_cluster.this[0]
}
