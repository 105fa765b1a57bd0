# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For main.tf. They share a local, because Terraform pays for every local of every call.
locals {
  at_plan = {
    # The extension, and then the first clusters.
    lacks_name = [for i, name in concat([var.name], var.clusters) : can([index([], name), true][1]) if i <= 5]

    # Findings that are unknown at plan wait for the apply, since a check would warn that it cannot tell.
    # Terraform prints every value that a failed condition names, so the conditions name only these.
    is_clear = { for level in ["error", "warn"] : level => can([index([false], contains(keys(local.lines), level)), true][1]) }
  }
}
