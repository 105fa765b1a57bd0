# The backup instance. The provider only creates and deletes it, and update.tf changes it.

locals {
  backs_up = nonsensitive(var.backups_enabled)

  # Unique in a vault that clusters of the same name share. State format.
  default_name  = "${replace(module.extension.cluster_name, "_", "-")}-${substr(sha1(lower(module.extension.cluster_id)), 0, 8)}"
  instance_name = try(coalesce(var.names.instance), local.default_name)

  instance_id = one(azurerm_data_protection_backup_instance_kubernetes_cluster.this[*].id)

  # Null while there is no instance, or the plan creates it.
  held         = local.instance_is_new ? null : one(azurerm_data_protection_backup_instance_kubernetes_cluster.this)
  has_instance = local.instance_is_new ? false : length(azurerm_data_protection_backup_instance_kubernetes_cluster.this) > 0
}

resource "azurerm_data_protection_backup_instance_kubernetes_cluster" "this" {
  count = local.backs_up ? 1 : 0

  name     = local.instance_name
  location = var.vault.location
  vault_id = local.vault_id
  backup_policy_id = (
    local.has_schedule
    ? azurerm_data_protection_backup_policy_kubernetes_cluster.this[0].id
    : local.existing_policy_id
  )
  kubernetes_cluster_id        = module.extension.cluster_id
  snapshot_resource_group_name = try(local.snapshot_groups["own"][4], "none")

  backup_datasource_parameters {
    volume_snapshot_enabled          = local.contents.volume_snapshots_enabled
    cluster_scoped_resources_enabled = local.contents.cluster_scoped_resources_enabled
    included_namespaces              = local.contents.included_namespaces
    excluded_namespaces              = local.contents.excluded_namespaces
    included_resource_types          = local.contents.included_resource_types
    excluded_resource_types          = local.contents.excluded_resource_types
    label_selectors                  = local.contents.label_selectors
  }

  depends_on = [time_sleep.roles, terraform_data.rules, module.drop_guard]

  lifecycle {
    ignore_changes       = all
    replace_triggered_by = [terraform_data.replace["instance"].input[0]]

    precondition {
      condition     = local.has_group.own
      error_message = "Backups need snapshot_resource_group_id. Give it, or set backups_enabled = false for a cluster that is only restored to."
    }

    precondition {
      condition     = local.has_schedule ? true : lower(var.existing_policy.id) == lower(local.existing_policy_id)
      error_message = "existing_policy is in another vault than vault.id. An instance can use only a policy of its own vault."
    }
  }
}

moved {
  from = azurerm_data_protection_backup_instance_kubernetes_cluster.this
  to   = azurerm_data_protection_backup_instance_kubernetes_cluster.this[0]
}
