locals {
  findings = concat(
    module.fields.findings,
    module.formats.findings,

    # Weekly is not in Microsoft's list, but its own landing-zone sample uses it. An unknown interval passes.
    !local.has_policy || can([index([4, 6, 8, 12, 24, 168], local.hours), true][1]) ? [] : [{
      rule    = "unlisted_interval"
      message = "schedule.interval_hours is not an interval that Microsoft lists, so Azure may refuse the policy. Use 4, 6, 8, 12, 24 or 168."
    }],
  )
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = local.findings
}

locals {
  # azurerm has this attribute from 4.54.
  protection_state = try(coalesce(one(azurerm_data_protection_backup_instance_kubernetes_cluster.this).protection_state), null)
}

module "report_after_apply" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks

  # A healthy instance is still being configured when its create returns.
  findings = contains(["ConfiguringProtection", "ProtectionConfigured", "UpdatingProtection"], coalesce(local.protection_state, "ProtectionConfigured")) ? [] : [{
    rule    = "not_protected"
    message = "The backup instance is in the state ${coalesce(local.protection_state, "-")}, so the cluster is not being backed up. The vault shows the error, most often a role that had not spread. To apply a fix while checks.level is \"error\", add \"not_protected\" to checks.ignore."
  }]
}
