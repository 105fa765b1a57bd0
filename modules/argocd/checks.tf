module "inputs" {
  source = "../internal/inputs"

  texts = []
  objects = [
    { at = "sso.", given = var.sso, fields = nonsensitive(keys(merge({}, local.sso))) },
    { at = "workload_identity.", given = var.workload_identity, fields = setsubtract(module.identity.fields, ["federated_controllers"]) },
  ]
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = module.inputs.findings
}

# The extension waits for this record, so no -target skips it.
resource "terraform_data" "rules" {
  lifecycle {
    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }
  }
}
