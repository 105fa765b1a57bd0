# Refuses a plan that replaces a resource, whatever the cause. docs/internals.md has a trace.
#
# An unknown ID means "created or replaced". Two records tell which:
# - The caller's watcher has replace_triggered_by on that ID, which fires only for a replacement.
# - The marker is written after the resource. Without it, the watcher is itself being created.

resource "terraform_data" "marker" {
  for_each = nonsensitive(toset([for resource in var.resources : resource.marker if var.prevent_replacement]))

  lifecycle {
    ignore_changes = [input] # earlier releases kept the call's inputs here
  }
}

module "unknown" {
  source = "../unknown"

  values = {
    resource = { for label, resource in var.resources : label => resource.id }
    watcher  = { for label, resource in var.resources : label => resource.watcher_id }
    marker   = { for key, marker in terraform_data.marker : key => marker.id }
  }
}

locals {
  marked  = { for label, resource in var.resources : label => !lookup(module.unknown.is.marker, resource.marker, true) }
  created = [for label, is_new in module.unknown.is.resource : label if is_new]

  replaced = [for label in local.created : label if module.unknown.is.watcher[label] && (local.marked[label] || var.resources[label].edited)]
  missing  = var.must_exist ? local.created : []
}

# Never created. The verdict is in a count because an unknown count fails the
# plan, whereas an unknown condition would wait for the apply.
resource "terraform_data" "refusal" {
  count = length(concat(local.replaced, local.missing)) > 0 ? 1 : 0

  lifecycle {
    precondition {
      condition     = length(local.replaced) == 0
      error_message = nonsensitive(replace(var.replaced_message, "{labels}", join(", ", local.replaced)))
    }

    precondition {
      condition     = length(local.missing) == 0
      error_message = <<-EOT
        These would be created or replaced, and adopting is on: ${nonsensitive(join(", ", local.missing))}. Find them in the plan above.
          "will be created": no import or moved block leads to it. Check the block's address and ID.
          "must be replaced": copy the old value marked "forces replacement" into the call.
      EOT
    }
  }
}

output "marked" {
  description = "Whether an apply has completed for each resource with the guard on."
  value       = local.marked
}

output "passed" {
  description = "True. Whatever reads it waits for the verdict."
  value       = true
  depends_on  = [terraform_data.refusal]
}
