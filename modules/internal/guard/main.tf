# Refuses a call that differs from resources which ignore every change that would replace them. If this
# check broke, the change would only be left undone. It is no postcondition, because "self" fails under
# -refresh-only for an instance that is not in the state.

locals {
  resources = local.are_unknown ? {} : var.resources

  existing = { for label, resource in local.resources : label => resource if !local.is_created[label] }
  created  = setsubtract(keys(local.resources), keys(local.existing))

  compared = flatten([
    for label, resource in local.existing : [
      for field, values in resource.values :
      { at = "${label}, ${field}", held = values[0], asked = local.asked_is_unknown[label][field] ? "(unknown until apply)" : values[1] }
    ]
  ])

  differences = nonsensitive([
    for c in local.compared : nonsensitive(
      issensitive("${c.held}${c.asked}") ? "${c.at}: (sensitive)" : "${c.at}: Azure has \"${c.held}\", the call has \"${c.asked}\""
    )
    if lower(c.held) != lower(c.asked)
  ])

  differs = <<-EOT
    ${var.words.what} in Azure differs from the call, and only ${var.words.remedy} could change that.
      ${join("\n  ", local.differences)}
    To keep it, give the call Azure's value. If a value is unknown, first apply what it comes from, with -target.
    ${var.words.way_through}
  EOT

  not_adopted = "${var.words.what} would be created or replaced, and adopting is on: ${join(", ", local.created)}. Check the address and the ID in your import or moved block."

  refusals = nonsensitive(compact(concat(
    [length(local.differences) > 0 ? local.differs : "", nonsensitive(var.adopting) && length(local.created) > 0 ? local.not_adopted : ""],
    var.refusals,
  )))
  refused = length(local.refusals) > 0
}

# Never created. The verdict is in a count because an unknown count fails the plan, whereas an unknown condition would wait for the apply.
resource "terraform_data" "refusal" {
  count = local.refused ? 1 : 0

  lifecycle {
    precondition {
      condition     = !local.refused
      error_message = join("\n\n", [for message in local.refusals : trimspace(message)])
    }
  }
}
