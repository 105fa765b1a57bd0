# Refuses a call that differs from resources which ignore every change that would replace them. If this
# check broke, the change would only be left undone. It is no postcondition, because "self" fails under
# -refresh-only for an instance that is not in the state.

locals {
  # None, if an import finds nothing in the state.
  resources = can([index([], length(var.resources)), true][1]) ? {} : var.resources

  # An ID is unknown only while the plan creates or replaces the resource.
  created = [for label, resource in local.resources : label if can([index([], resource.id), true][1])]

  compared = flatten([
    for label, resource in local.resources : [
      for field, values in resource.values :
      { at = "${label}, ${field}", held = values[0], asked = can([index([], values[1]), true][1]) ? "(unknown until apply)" : values[1] }
    ] if !contains(local.created, label)
  ])

  differences = nonsensitive([
    for c in local.compared : nonsensitive(issensitive("${c.held}${c.asked}") ? "${c.at}: (sensitive)" : "${c.at}: Azure has \"${c.held}\", the call has \"${c.asked}\"")
    if lower(c.held) != lower(c.asked)
  ])

  not_adopted = nonsensitive(var.adopting) ? local.created : []
}

# Never created. The verdict is in a count because an unknown count fails the plan, whereas an unknown condition would wait for the apply.
resource "terraform_data" "refusal" {
  count = min(1, length(local.differences) + length(local.not_adopted))

  lifecycle {
    precondition {
      condition     = length(local.differences) == 0
      error_message = <<-EOT
        ${var.what} in Azure differs from the call, and only deleting it could change that.
          ${join("\n  ", local.differences)}
        To keep it, give the call Azure's value. If a value is unknown, first apply what it comes from, with -target.
        ${var.way_through}
      EOT
    }

    precondition {
      condition     = length(local.not_adopted) == 0
      error_message = "${var.what} would be created or replaced, and adopting is on: ${join(", ", local.not_adopted)}. Check the address and the ID in your import or moved block."
    }
  }
}
