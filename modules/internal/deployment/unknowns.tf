# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For location.tf.
locals {
  names_location = [for location in local.locations : nonsensitive(can([lower(location), true][1]))]
  may_have_group = can([local.groups[0], true][1])
}

# For main.tf.
locals {
  # Until its next refresh, the state shows what Azure held before the last deployment. So a return to that is sent whatever the state shows.
  returns = {
    for label, target in var.targets :
    label => nonsensitive(can([index([lower(target.record)], lower("${local.times[label]} from ${target.asked}")), true][1]))
  }
}
