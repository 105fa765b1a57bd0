locals {
  backs_up   = nonsensitive(var.backups_enabled)
  has_policy = local.backs_up && nonsensitive(var.existing_policy == null)

  # Unique in a vault that clusters of the same name share. State format.
  default_name = "${replace(module.extension.cluster_name, "_", "-")}-${substr(sha1(lower(module.extension.cluster_id)), 0, 8)}"

  instance_name = try(coalesce(var.names.instance), local.default_name)
  policy_name   = nonsensitive(var.existing_policy == null) ? try(coalesce(var.names.policy), local.default_name) : basename(var.existing_policy.id)

  hours    = local.schedule.interval_hours
  interval = local.hours == 168 ? "P1W" : local.hours % 24 == 0 ? "P${local.hours / 24}D" : "PT${local.hours}H"
  repeats  = "R/${local.schedule.start_time}/${local.interval}"

  instance_id = one(azurerm_data_protection_backup_instance_kubernetes_cluster.this[*].id)
  policy_id = (
    !local.backs_up ? null :
    local.has_policy ? one(azurerm_data_protection_backup_policy_kubernetes_cluster.this[*].id) :
    "${local.vault_id}/backupPolicies/${local.policy_name}"
  )
}

resource "azurerm_data_protection_backup_policy_kubernetes_cluster" "this" {
  count = local.has_policy ? 1 : 0

  name                            = local.policy_name
  resource_group_name             = local.vault[4]
  vault_name                      = local.vault[8]
  backup_repeating_time_intervals = [local.repeats]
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

resource "azurerm_data_protection_backup_instance_kubernetes_cluster" "this" {
  count = local.backs_up ? 1 : 0

  name                         = local.instance_name
  location                     = var.vault.location
  vault_id                     = local.vault_id
  backup_policy_id             = local.policy_id
  kubernetes_cluster_id        = module.extension.cluster_id
  snapshot_resource_group_name = local.snapshot_groups["own"][4]

  backup_datasource_parameters {
    volume_snapshot_enabled          = local.contents.volume_snapshots_enabled
    cluster_scoped_resources_enabled = local.contents.cluster_scoped_resources_enabled
    included_namespaces              = local.contents.included_namespaces
    excluded_namespaces              = local.contents.excluded_namespaces
    included_resource_types          = local.contents.included_resource_types
    excluded_resource_types          = local.contents.excluded_resource_types
    label_selectors                  = local.contents.label_selectors
  }

  depends_on = [time_sleep.roles, terraform_data.rules, module.drop_guard]

  lifecycle {
    ignore_changes       = all
    replace_triggered_by = [terraform_data.replace["instance"].input[0]]

    precondition {
      condition     = local.has_group.own
      error_message = "Backups need snapshot_resource_group_id. Give it, or set backups_enabled = false for a cluster that is only restored to."
    }

    precondition {
      condition     = local.has_policy ? true : lower(var.existing_policy.id) == lower(local.policy_id)
      error_message = "existing_policy is in another vault than vault.id. An instance can use only a policy of its own vault."
    }
  }
}

moved {
  from = azurerm_data_protection_backup_policy_kubernetes_cluster.this
  to   = azurerm_data_protection_backup_policy_kubernetes_cluster.this[0]
}

moved {
  from = azurerm_data_protection_backup_instance_kubernetes_cluster.this
  to   = azurerm_data_protection_backup_instance_kubernetes_cluster.this[0]
}
