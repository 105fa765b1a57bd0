# Replacing a configuration deletes it first, and with garbage collection on Flux then
# deletes all that it applied. All are guarded, since what counts is the setting in Azure.

locals {
  # What forces a replacement, for each guarded configuration.
  placements = {
    for name, c in local.configurations : name => nonsensitive(sha1(jsonencode([local.cluster_id, coalesce(c.namespace, name), c.scope])))
    if nonsensitive(var.prevent_replacement)
  }
}

# Written before the configuration, and never changed. If a sibling fails, this is
# the only record that the configuration gets.
resource "terraform_data" "guarded" {
  for_each = local.placements

  input            = each.value
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = all
  }
}

# The watchers: replaced when a configuration is, but not when a deleted one is created again.
resource "terraform_data" "guard" {
  for_each = local.placements

  lifecycle {
    replace_triggered_by = [azurerm_kubernetes_flux_configuration.this[each.key].id]
  }
}

module "unknown" {
  source = "../internal/unknown"
  values = { for name, placement in local.placements : name => { placement = placement, record = try(terraform_data.guarded[name].id, null) } }
}

module "guard" {
  source = "../internal/guard"

  resources = {
    for name, configuration in azurerm_kubernetes_flux_configuration.this : name => {
      id         = configuration.id
      watcher_id = try(terraform_data.guard[name].id, null)

      # The configurations that one apply added share a marker.
      marker = try(coalesce(terraform_data.guarded[name].triggers_replace), "this")
      edited = try(module.unknown.is[name].record ? false : module.unknown.is[name].placement ? true : terraform_data.guarded[name].input != local.placements[name], false)
    }
  }
  prevent_replacement = var.prevent_replacement
  must_exist          = var.adopting

  replaced_message = <<-EOT
    These Flux configurations would be deleted and created again, and prevent_replacement is on: {labels}. With garbage collection on, Flux would delete all that they applied. The plan above marks the cause with "forces replacement".
    If that is cluster_id, because the extension was deleted in Azure, bring it back alone first: apply with -target=<this call's address>.module.extension.
    If the plan only creates one, after a failed apply, the guard cannot tell. Let it through with -replace='<this call's address>.terraform_data.guarded["<name>"]'.
    Otherwise undo the change. Or, to go ahead, set prevent_replacement = false for one apply.
  EOT
}
