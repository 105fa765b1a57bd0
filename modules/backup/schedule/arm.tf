# A later policy as ARM takes it: what azurerm would send, and the vault tier as the Azure CLI's manifest for AKS has it.

locals {
  own_rules = [
    for rule in var.schedule.retention_rules : {
      name     = rule.name
      priority = rule.priority
      duration = rule.duration

      criteria = {
        absoluteCriteria = rule.absolute_criteria[*]
        daysOfTheWeek    = rule.days_of_week
        weeksOfTheMonth  = rule.weeks_of_month
        monthsOfYear     = rule.months_of_year
        scheduleTimes    = rule.scheduled_backup_times
      }
    }
  ]

  # A backup gets one rule only, so every rule but the default copies to the vault. One more rule takes the first backup of
  # a day that no other takes. It ranks last, so that it hides none.
  takes_every_day = anytrue([for rule in local.matchers : rule.calendar == "" && contains(["firstofday", "allbackup"], rule.absolute)])

  daily_rule = {
    name     = contains([for rule in local.own_rules : lower(rule.name)], "daily") ? "Vault" : "Daily"
    priority = max(25, [for rule in local.own_rules : rule.priority + 1]...)
    duration = "P${var.schedule.retention_days}D"
    criteria = { absoluteCriteria = ["FirstOfDay"] }
  }
  added_rules = [for rule in [local.daily_rule] : rule if local.has_vault_tier && !local.takes_every_day]

  default_rule = {
    name     = "Default"
    priority = max(99, [for rule in local.added_rules : rule.priority + 1]...)
    duration = "P${var.schedule.retention_days}D"
  }

  retentions = flatten([local.default_rule, local.own_rules, local.added_rules])

  stores = { for store in ["OperationalStore", "VaultStore"] : store => { objectType = "DataStoreInfoBase", dataStoreType = store } }
  copy   = { dataStore = local.stores.VaultStore, copyAfter = { objectType = "ImmediateCopyOption" } }

  # By rule, how long its backups stay in each store.
  durations = [
    for kept in local.retentions : merge(
      { OperationalStore = kept.duration },
      { for store in ["VaultStore"] : store => "P${var.schedule.vault_retention_days}D" if local.has_vault_tier && kept.name != "Default" },
    )
  ]

  retention_rules = [
    for i, kept in local.retentions : {
      objectType = "AzureRetentionRule"
      name       = kept.name
      isDefault  = kept.name == "Default"

      lifecycles = [
        for store, duration in local.durations[i] : {
          deleteAfter                 = { objectType = "AbsoluteDeleteOption", duration = duration }
          sourceDataStore             = local.stores[store]
          targetDataStoreCopySettings = store == "OperationalStore" && length(local.durations[i]) > 1 ? [local.copy] : []
        }
      ]
    }
  ]

  tagging_criteria = [
    for kept in local.retentions : merge(
      { isDefault = kept.name == "Default", taggingPriority = kept.priority, tagInfo = { id = "${kept.name}_", tagName = kept.name } },
      {
        for field in kept.name == "Default" ? [] : ["criteria"] :
        field => [merge(
          { objectType = "ScheduleBasedBackupCriteria" },
          { for name, values in kept.criteria : name => values if try(length(values) > 0, false) },
        )]
      },
    )
  ]

  backup_rule = {
    objectType       = "AzureBackupRule"
    name             = "BackupIntervals"
    backupParameters = { objectType = "AzureBackupParams", backupType = "Incremental" }
    dataStore        = local.stores.OperationalStore

    trigger = {
      objectType = "ScheduleBasedTriggerContext"
      schedule = {
        repeatingTimeIntervals = [local.repeats]
        timeZone               = coalesce(var.schedule.time_zone, "Coordinated Universal Time")
      }
      taggingCriteria = local.tagging_criteria
    }
  }

  policy = {
    objectType      = "BackupPolicy"
    datasourceTypes = ["Microsoft.ContainerService/managedClusters"]
    policyRules     = concat([local.backup_rule], local.retention_rules)
  }
}
