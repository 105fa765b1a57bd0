# prevent_replacement watches what the plan does to the extension, not what the
# call says, so it also stops a reinstall that no changed input explains.

locals {
  force_new = {
    "name"                         = var.name
    "cluster_id"                   = local.cluster_id
    "extension_type"               = var.extension_type
    "release.extension_version"    = var.release.extension_version
    "release.release_train"        = local.pinned ? null : local.train
    "namespaces.release_namespace" = var.namespaces.release_namespace
    "namespaces.target_namespace"  = var.namespaces.target_namespace
    "plan.name"                    = one(var.plan[*].name)
    "plan.product"                 = one(var.plan[*].product)
    "plan.publisher"               = one(var.plan[*].publisher)
    "plan.version"                 = one(var.plan[*].version)
    "plan.promotion_code (digest)" = try(substr(sha256(var.plan.promotion_code), 0, 8), null)
  }

  # No text matches this pattern, so can() is true only while the value is unknown.
  force_new_as_text = {
    for input, value in local.force_new :
    input => can([regex("\\z.", jsonencode(value)), true][1]) ? "(unknown until apply)" : jsonencode(value)
  }

  force_new_changes = flatten([
    for record in terraform_data.guarded_inputs : [
      for input, was in record.input.values :
      "${input}: ${jsonencode(was)} -> ${local.force_new_as_text[input]}"
      if(
        contains(["cluster_id", "extension_type", "release.release_train"], input)
        ? lower(jsonencode(was)) != lower(local.force_new_as_text[input])
        : jsonencode(was) != local.force_new_as_text[input]
      )
    ]
  ])
}

# Written once, after the install, so that a failed install leaves nothing to guard.
resource "terraform_data" "guarded_inputs" {
  count = var.prevent_replacement ? 1 : 0

  input      = { since = plantimestamp(), values = local.force_new }
  depends_on = [azurerm_kubernetes_cluster_extension.this]

  lifecycle {
    ignore_changes = [input]
  }
}

# Keeps the time of the plan that made it, and is made anew with the extension.
# A new guard beside an old record therefore means a reinstall.
resource "terraform_data" "guard" {
  count = var.prevent_replacement ? 1 : 0

  input = plantimestamp()

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [azurerm_kubernetes_cluster_extension.this.id]

    postcondition {
      condition     = self.input != plantimestamp() || terraform_data.guarded_inputs[0].input.since == plantimestamp()
      error_message = <<-EOT
        The extension ${nonsensitive(local.force_new_as_text.name)} would be uninstalled and installed again, and prevent_replacement is on. Changed since the guard was set:
          ${nonsensitive(join("\n  ", coalescelist(local.force_new_changes, ["no input: the cause is -replace, a taint, or a change made in Azure"])))}
        Undo the change. Or, to go ahead and lose what the extension holds, set prevent_replacement = false for one apply.
      EOT
    }
  }
}
