locals {
  findings = concat(
    module.inputs.findings,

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

# The instance and the policy wait for this.
resource "terraform_data" "rules" {
  lifecycle {
    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }
  }
}

locals {
  # azurerm has this attribute from 4.54. The instance's state shows what a deployment did only after a refresh.
  protection_state = (
    can([module.deployment.reports.this, true][1])
    ? try(jsondecode(module.deployment.reports.this).state, null)
    : try(coalesce(one(azurerm_data_protection_backup_instance_kubernetes_cluster.this).protection_state), null)
  )
}

module "report_after_apply" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks

  # A healthy instance is still being configured when its create returns.
  findings = contains(["ConfiguringProtection", "ProtectionConfigured", "UpdatingProtection"], coalesce(local.protection_state, "ProtectionConfigured")) ? [] : [{
    rule    = "not_protected"
    message = "The backup instance is in the state ${coalesce(local.protection_state, "-")}, so the cluster is not being backed up. The vault shows the error, most often a role that had not spread. An apply that changes a role, the extension or the instance still runs, but can report this error again. The next plan shows whether that apply helped."
  }]
}

resource "terraform_data" "after_apply" {
  lifecycle {
    # A plan that may be the repair is judged after its apply: the signals are unknown until then.
    precondition {
      condition     = module.report_after_apply.verdict.passed || can([index([], "${time_sleep.roles.id}${join("", module.extension.unmanaged_setting_keys)}"), true][1])
      error_message = module.report_after_apply.verdict.message
    }
  }
}
