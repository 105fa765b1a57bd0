# Terraform has no function that asks what a plan does. But it leaves a resource's ID
# unknown while the plan creates or replaces it, and a record's output unknown while
# its input changes. This module tells which values are unknown.
#
# index([], x) fails for every known x, and passes an unknown x through. can() alone
# would then be unknown too, so it is given the second element of [that, true] instead.
# The result is true only for an unknown x, and always known.

variable "values" {
  description = "The values to test, in groups."
  type        = map(map(string))
  nullable    = false
}

variable "probe" {
  description = "For a caller that relies on a record's output: a record with a constant input that is replaced whenever that one changes."
  type        = object({ id = string, output = string })
  default     = { id = "", output = "" }
  nullable    = false
}

locals {
  # timestamp() is unknown at plan. At apply it is a date, which tonumber() refuses.
  probes   = { "(probes)" = { known = "text", time = timestamp(), id = var.probe.id, output = var.probe.output } }
  planning = can([tonumber(timestamp()), true][1])

  unknown = {
    for group, values in merge(var.values, local.probes) :
    group => { for name, value in values : name => nonsensitive(can([index([], value), true][1])) }
  }
  probed = local.unknown["(probes)"]
}

output "is" {
  description = "Whether each value is unknown, under the same groups and names. At apply, none is."
  value       = { for group, _ in var.values : group => local.unknown[group] }

  # Terraform promises none of this, so every plan checks it.
  precondition {
    condition     = !local.probed.known && local.probed.time == local.planning && local.probed.output == local.probed.id
    error_message = "This version of Terraform treats unknown values in a new way, so the module cannot tell what the plan would delete. Use a version that its README lists as tested, and report this."
  }
}
