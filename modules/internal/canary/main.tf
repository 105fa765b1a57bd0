# Fails every plan on an engine where the test for an unknown value gives a wrong answer. All that can be deleted waits for it.

# Never created. If the test's answer is itself unknown, Terraform refuses the count and prints its line, comment and all.
resource "terraform_data" "canary" {
  count = local.seems_unknown.timestamp && !local.seems_unknown.text ? 0 : 1 # This version of Terraform or OpenTofu cannot run the module's guard, so nothing was changed. Use a version that the README lists as tested.

  lifecycle {
    precondition {
      condition     = local.seems_unknown.timestamp && !local.seems_unknown.text
      error_message = "This version of Terraform or OpenTofu cannot run the module's guard, so nothing was changed. The module can no longer tell a value that is unknown at plan from a known one. Use a version that the README lists as tested."
    }
  }
}

# Without an output, Terraform 1.9 drops this module from an apply, and crashes on a depends_on that names it.
output "refusals" {
  description = "Always empty, since a refusal fails the plan."
  value       = terraform_data.canary[*].id
}
