# The provider can update neither the backup instance nor its policy.

# The watchers: replaced when the resource is, but not when a deleted one is created again.
resource "terraform_data" "instance_guard" {
  count = var.prevent_replacement && local.backs_up ? 1 : 0

  lifecycle {
    replace_triggered_by = [azurerm_data_protection_backup_instance_kubernetes_cluster.this[count.index].id]
  }
}

resource "terraform_data" "policy_guard" {
  count = var.prevent_replacement && local.has_policy ? 1 : 0

  lifecycle {
    replace_triggered_by = [azurerm_data_protection_backup_policy_kubernetes_cluster.this[count.index].id]
  }
}

module "guard" {
  source = "../internal/guard"

  # Turning backups on creates each resource with its watcher, which is no replacement.
  resources = {
    instance = { id = local.instance_id, watcher_id = local.changed.instance ? null : one(terraform_data.instance_guard[*].id) }
    policy   = { id = one(azurerm_data_protection_backup_policy_kubernetes_cluster.this[*].id), watcher_id = local.changed.policy ? null : one(terraform_data.policy_guard[*].id) }
  }
  prevent_replacement = var.prevent_replacement
  must_exist          = var.adopting

  replaced_message = <<-EOT
    The backup instance would be deleted and created again, or its policy would, and prevent_replacement is on. That can cost recovery points. The plan above marks the cause with "forces replacement".
    If the cluster was lost, follow docs/restore.md, which keeps the instance. Otherwise undo the change, or make the call match Azure. Or, to go ahead, set prevent_replacement = false for one apply.
  EOT
}

moved {
  from = terraform_data.guard
  to   = terraform_data.guarded
}

moved {
  from = terraform_data.guarded[0]
  to   = module.guard.terraform_data.marker["this"]
}

# State format. These can change without replacing anything, yet cost recovery points.
resource "terraform_data" "kept" {
  for_each = toset(nonsensitive(var.prevent_replacement) ? ["instance", "policy", "container"] : [])

  input = {
    instance  = tostring(local.backs_up)
    policy    = tostring(local.has_policy)
    container = nonsensitive(lower(join("/", compact([for key in ["config.storageAccount", "bucket"] : local.settings["configuration.backupStorageLocation.${key}"]]))))
  }[each.key]

  depends_on = [azurerm_data_protection_backup_instance_kubernetes_cluster.this, time_sleep.roles]
}

module "unknown" {
  source = "../internal/unknown"

  values        = { for name in ["instance", "policy", "container"] : name => { id = try(terraform_data.kept[name].id, null), output = try(terraform_data.kept[name].output, null) } }
  record_inputs = values(terraform_data.kept)[*].input
}

locals {
  changed = { for name, unknown in module.unknown.is : name => unknown.output && !unknown.id }

  # A new record counts too, because state from 1.0.0 has an instance and a policy and no record of either.
  removes = module.guard.marked.instance && ((module.unknown.is.instance.output && !local.backs_up) || (module.unknown.is.policy.output && !local.has_policy))

  moves_container = module.guard.marked.instance && local.changed.container
}

# Never created, like the one in internal/guard.
resource "terraform_data" "refusal" {
  count = local.removes || local.moves_container ? 1 : 0

  lifecycle {
    precondition {
      condition     = !local.removes
      error_message = <<-EOT
        backups_enabled or existing_policy would delete the backup instance or its policy, which can cost recovery points, and prevent_replacement is on.
        To keep them outside Terraform, follow docs/restore.md. Otherwise undo the change. Or, to go ahead, set prevent_replacement = false for one apply.
      EOT
    }

    precondition {
      condition     = !local.moves_container
      error_message = <<-EOT
        The storage container would change, or is unknown until apply, and prevent_replacement is on. Older recovery points live in the present one, which the plan above shows under terraform_data.kept.
        Undo the change. Or, to go ahead, set prevent_replacement = false for one apply, and keep the old container until they expire.
      EOT
    }
  }
}
