# A later policy as ARM takes it: what azurerm would send, and the vault tier as the Azure CLI sends it.

locals {
  # How long each backup is kept, and where. The rule with no criteria is the default.
  retentions = flatten([
    { name = "Default", priority = 99, duration = "P${var.schedule.retention_days}D", store = "OperationalStore", criteria = {} },
    [
      for rule in var.schedule.retention_rules : {
        name = rule.name, priority = rule.priority, duration = rule.duration, store = "OperationalStore"

        criteria = {
          absoluteCriteria = rule.absolute_criteria[*]
          daysOfTheWeek    = rule.days_of_week
          weeksOfTheMonth  = rule.weeks_of_month
          monthsOfYear     = rule.months_of_year
          scheduleTimes    = rule.scheduled_backup_times
        }
      }
    ],
    [
      for _ in local.has_vault_tier ? [1] : [] :
      { name = "Vault", priority = 50, duration = "P${var.schedule.vault_retention_days}D", store = "VaultStore", criteria = { absoluteCriteria = ["FirstOfDay"] } }
    ],
  ])

  retention_rules = [
    for kept in local.retentions : {
      objectType = "AzureRetentionRule"
      name       = kept.name
      isDefault  = kept.name == "Default"

      lifecycles = [{
        deleteAfter                 = { objectType = "AbsoluteDeleteOption", duration = kept.duration }
        sourceDataStore             = { objectType = "DataStoreInfoBase", dataStoreType = kept.store }
        targetDataStoreCopySettings = []
      }]
    }
  ]

  tagging_criteria = [
    for kept in local.retentions : merge(
      { isDefault = kept.name == "Default", taggingPriority = kept.priority, tagInfo = { id = "${kept.name}_", tagName = kept.name } },
      {
        for field in kept.name == "Default" ? [] : ["criteria"] :
        field => [merge({ objectType = "ScheduleBasedBackupCriteria" }, { for name, values in kept.criteria : name => values if try(length(values) > 0, false) })]
      },
    )
  ]

  backup_rule = {
    objectType       = "AzureBackupRule"
    name             = "BackupIntervals"
    backupParameters = { objectType = "AzureBackupParams", backupType = "Incremental" }
    dataStore        = { objectType = "DataStoreInfoBase", dataStoreType = "OperationalStore" }

    trigger = {
      objectType      = "ScheduleBasedTriggerContext"
      schedule        = { repeatingTimeIntervals = [local.repeats], timeZone = coalesce(var.schedule.time_zone, "Coordinated Universal Time") }
      taggingCriteria = local.tagging_criteria
    }
  }

  policy = {
    objectType      = "BackupPolicy"
    datasourceTypes = ["Microsoft.ContainerService/managedClusters"]
    policyRules     = concat([local.backup_rule], local.retention_rules)
  }
}
