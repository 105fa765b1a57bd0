# Grades what is wrong with the call. The configuration waits for the verdict.

module "report" {
  source = "../internal/report"

  name     = "Flux (configuration ${local.label})"
  clusters = [local.id_parts[8]]
  checks   = var.checks
  findings = module.configurations.findings
}
