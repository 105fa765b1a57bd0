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

variable "record_inputs" {
  description = "The inputs of the records whose outputs are among the values."
  type        = list(string)
  default     = []
  nullable    = false
}

# Replaced whenever one of those records changes, to show that an output still turns unknown.
resource "terraform_data" "probe" {
  count = min(1, length(var.record_inputs))

  input            = "probe"
  triggers_replace = sensitive(var.record_inputs) # only to keep plans short
}

locals {
  # timestamp() is unknown at plan. At apply it is a date, which tonumber() refuses.
  probes   = { "(probes)" = { known = "text", time = timestamp(), id = one(terraform_data.probe[*].id), output = one(terraform_data.probe[*].output) } }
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
