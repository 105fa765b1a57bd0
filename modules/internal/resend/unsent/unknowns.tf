# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

locals {
  may_have_secrets = { for label, secrets in var.secrets : label => can([index([false], secrets.digest == sha256("{}")), true][1]) }
  is_unrepaired    = { for time, _ in var.plans : time => can([index([], terraform_data.repaired[time].id), true][1]) }
}
