# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For main.tf.
locals {
  # As if an import finds nothing in the state.
  are_unknown = can([index([], length(var.resources)), true][1])

  # An ID is unknown only while the plan creates or replaces the resource.
  is_created = { for label, resource in local.resources : label => can([index([], resource.id), true][1]) }

  asked_is_unknown = {
    for label, resource in local.existing :
    label => { for field, values in resource.values : field => can([index([], values[1]), true][1]) }
  }
}
