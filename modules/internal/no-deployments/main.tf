# Refuses a plan that needs a deployment while deployments_enabled is false, and names a step that needs none.

module "report" {
  source = "../report"

  name     = var.name
  clusters = var.clusters
  checks   = var.checks

  findings = [
    for _ in length(var.unsent) > 0 ? [1] : [] : {
      rule    = "unsent_secret"
      message = "The last apply that changed the protected settings did not finish, so Azure may lack the new ones on ${join(", ", var.unsent)}. With deployments_enabled = false no plan sends them again. To send them, make any change to the protected map, such as rotating a secret once more. For a cluster in cluster_protected_settings, change its entry there. Only if you know that they arrived, let this finding through for one apply."
    }
  ]
}

locals {
  # Terraform does not wrap a line that starts with a space.
  release_differs = join("\n", concat(
    ["The release in Azure differs from the call's, and deployments_enabled is false. Revert the edit, or run this, wait until the extension has succeeded, and plan again:"],
    [for command in local.commands : "  ${command}"],
    contains(local.types, "microsoft.dapr") ? ["For Dapr the command adds the setting hooks.applyCrds. Copy that setting into the call."] : [],
  ))

  resend_refused = "A resend takes a deployment, and deployments_enabled is false. Remove resend. To have Azure try a Failed extension again, change any setting instead. No step without a deployment drops a key, short of a reinstall."
}

module "guard" {
  source = "../guard"

  refusals = [
    length(var.behind) > 0 ? local.release_differs : "",
    var.has_resend ? local.resend_refused : "",
    module.report.verdict.passed ? "" : module.report.verdict.message,
  ]
}

output "refusals" {
  description = "Always empty, since a refusal fails the plan."
  value       = module.guard.refusals
}
