# Asks whether resources are healthy. ARM refuses to read one that is Failed, so a template that only reads them is green
# exactly if none is. It has no resources, and changes nothing.

locals {
  # An expression may have 24,576 characters.
  batches = merge([
    for read in var.reads : {
      for i, ids in chunklist(nonsensitive(read.ids), 250) : "${i} ${read.record}" => { ids = ids, location = read.location }
    }
  ]...)
}

# Terraform prints the next line under each of Azure's errors, so its comment is the only step that the user sees.
resource "azurerm_subscription_template_deployment" "read" { # The last apply did not finish. If Azure names a Failed extension, correct its settings or give upgrade.resend a new text, which can overwrite secrets that were set outside Terraform. For a Failed Flux configuration, edit it. For a 403, grant rights on deployments, or check with az k8s-extension show and set deployments_enabled = false.
  for_each = local.batches

  name     = "health-of-${lower(basename(local.kind.type))}-${substr(sha1(lower(each.value.ids[0])), 0, 12)}-${local.planned}"
  location = each.value.location == null ? local.home : each.value.location

  # Sensitive only to keep plans short.
  parameters_content = sensitive(jsonencode({ ids = { value = each.value.ids } }))
  template_content = sensitive(jsonencode({
    "$schema"      = local.subscription_schema
    contentVersion = "1.0.0.0"
    parameters     = { ids = { type = "array" } }
    resources      = []

    outputs = {
      healthy = {
        type  = "int"
        value = "[length(createArray(${join(", ", [for i, _ in each.value.ids : "reference(parameters('ids')[${i}], '${local.kind.api_version}')"])}))]"
      }
    }
  }))

  lifecycle {
    # It runs once.
    ignore_changes = all

    precondition {
      condition     = local.has_location
      error_message = "The last apply did not finish, so a deployment must ask Azure whether all is healthy. ${local.lacks_location}"
    }
  }
}
