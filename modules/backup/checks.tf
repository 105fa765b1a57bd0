# What is wrong with the call, and with the instance that Azure reports.

module "inputs" {
  source = "../internal/inputs"

  texts = module.contents.texts

  objects = concat(
    [{ at = "schedule.", given = var.schedule, fields = keys(local.schedule) }],
    [{ at = "contents.", given = var.contents, fields = keys(local.contents) }],
    [
      for i, rule in module.schedule.known_rules :
      { at = "schedule.retention_rules[${i}].", given = [for given in var.schedule.retention_rules : given][i], fields = keys(rule) }
    ],
  )
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = concat(module.inputs.findings, [for finding in module.schedule.findings : finding if local.has_schedule])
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
  # azurerm has the attribute from 4.54.
  protection_state = (
    local.deploys
    ? try(jsondecode(module.deployment.reports.this).state, null)
    : try(coalesce(one(azurerm_data_protection_backup_instance_kubernetes_cluster.this).protection_state), null)
  )

  # Ill health that this apply did not cause must not hold up the rest of the caller's root module.
  writes_instance = local.deploys || (local.record[0] == "" ? false : local.record[0] == plantimestamp())
  level           = lower(try(coalesce(var.checks.level), "error"))
}

module "report_after_apply" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = merge(var.checks, { level = local.writes_instance && local.level == "error" ? "strict" : local.level })

  # A healthy instance is still being configured when its create returns.
  findings = contains(
    ["ConfiguringProtection", "ProtectionConfigured", "UpdatingProtection"],
    coalesce(local.protection_state, "ProtectionConfigured"),
    ) ? [] : [{
      rule    = "not_protected"
      message = "The backup instance is in the state ${coalesce(local.protection_state, "-")}, so the cluster is not being backed up. The vault shows the error, most often a role that had not spread. An apply that changes a role or the extension can report this again. The next plan shows whether that apply helped."
  }]
}

resource "terraform_data" "after_apply" {
  lifecycle {
    precondition {
      condition     = module.report_after_apply.verdict.passed || local.may_be_the_repair
      error_message = module.report_after_apply.verdict.message
    }
  }
}
