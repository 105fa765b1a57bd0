locals {
  # Unique in a vault that clusters of the same name share.
  instance_name = "${replace(module.extension.cluster_name, "_", "-")}-${substr(sha1(lower(module.extension.cluster_id)), 0, 8)}"

  interval = "R/${var.schedule.start_time}/${var.schedule.interval_hours == 24 ? "P1D" : "PT${var.schedule.interval_hours}H"}"

  # The provider can update none of this, so a change deletes the backup instance.
  instance_inputs = {
    "vault.id"                   = local.vault_id
    "vault.location"             = lower(replace(var.vault.location, " ", ""))
    "snapshot_resource_group_id" = local.snapshots_id
    "schedule"                   = jsonencode(var.schedule)
    "contents"                   = jsonencode(var.contents)
  }
}

resource "azurerm_data_protection_backup_policy_kubernetes_cluster" "this" {
  name                            = local.instance_name
  resource_group_name             = local.vault.group
  vault_name                      = local.vault.name
  backup_repeating_time_intervals = [local.interval]

  default_retention_rule {
    life_cycle {
      data_store_type = "OperationalStore"
      duration        = "P${var.schedule.retention_days}D"
    }
  }
}

resource "azurerm_data_protection_backup_instance_kubernetes_cluster" "this" {
  name                         = local.instance_name
  location                     = var.vault.location
  vault_id                     = local.vault_id
  backup_policy_id             = azurerm_data_protection_backup_policy_kubernetes_cluster.this.id
  kubernetes_cluster_id        = module.extension.cluster_id
  snapshot_resource_group_name = local.snapshots.group

  backup_datasource_parameters {
    volume_snapshot_enabled          = var.contents.volume_snapshots_enabled
    cluster_scoped_resources_enabled = var.contents.cluster_scoped_resources_enabled
    included_namespaces              = var.contents.included_namespaces
    excluded_namespaces              = var.contents.excluded_namespaces
    included_resource_types          = var.contents.included_resource_types
    excluded_resource_types          = var.contents.excluded_resource_types
    label_selectors                  = var.contents.label_selectors
  }

  depends_on = [time_sleep.roles, azurerm_kubernetes_cluster_trusted_access_role_binding.vault]
}

resource "terraform_data" "guard" {
  count = var.prevent_replacement ? 1 : 0

  input      = local.instance_inputs
  depends_on = [azurerm_data_protection_backup_instance_kubernetes_cluster.this]

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition     = self.input == local.instance_inputs
      error_message = <<-EOT
        The backup instance would be deleted and created again, which can cost its recovery points, and prevent_replacement is on.
          ${nonsensitive(join("\n  ", [for input, was in self.input : "${input}: ${was} -> ${local.instance_inputs[input]}" if was != local.instance_inputs[input]]))}
        Undo the change. Or, to go ahead, set prevent_replacement = false for one apply.
      EOT
    }
  }
}
