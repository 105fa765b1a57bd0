module "inputs" {
  source = "../internal/inputs"

  texts = []
  objects = [
    { at = "sso.", given = var.sso, fields = nonsensitive(keys(merge({}, local.sso))) },
    { at = "workload_identity.", given = var.workload_identity, fields = setsubtract(module.identity.fields, ["federated_controllers"]) },
  ]
}

locals {
  # The list elements that the module writes, such as "server.volumes[0]". Helm would mix a caller's keys into them.
  own_elements = toset(flatten([for key in concat(keys(local.token_settings), keys(local.placement)) : regexall("^[^\\[]+\\[\\d+\\]", key)]))

  # If the keys are unknown at plan, they are checked at apply.
  given_keys = nonsensitive(concat(
    [for key, value in var.configuration_settings : key if can([lower(value), true][1])],
    keys(var.configuration_protected_settings),
  ))

  collisions = [
    for element in local.own_elements : {
      rule    = "key_collision"
      message = "The module writes ${element}, and the call has a key in that element, so Helm would mix the two. Start your own elements of that list at index ${length([for other in local.own_elements : other if split("[", other)[0] == split("[", element)[0]])}."
    } if !can([index([false], anytrue([for key in local.given_keys : startswith(key, element)])), true][1])
  ]
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = concat(module.inputs.findings, local.collisions)
}

# The extension waits for this record, so no -target skips it.
resource "terraform_data" "rules" {
  lifecycle {
    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }

    precondition {
      condition     = local.has_identity || !local.has_targets
      error_message = "target_clusters needs workload_identity, as which Argo CD signs in to those clusters. Give it."
    }
  }
}
