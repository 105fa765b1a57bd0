# The extension's state shows what a deployment did only after a refresh. These have a key for each label whose deployment runs in this plan.

output "versions" {
  description = "The version that the deployment leaves installed, or null."
  value = {
    for label, report in module.deployment.reports :
    label => var.extensions[label].pin == null ? try(coalesce(jsondecode(report).version), null) : var.extensions[label].pin
  }
}

output "kept_keys" {
  description = "The public keys outside the call that Azure may hold after the deployment."
  value = {
    for label, report in module.deployment.reports : label => concat(try(jsondecode(report).kept, []), keys(local.left_to_others[label]))
  }
}
