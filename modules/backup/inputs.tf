# Gives the inputs of type any their exact types and their other forms.

module "schedule" {
  source = "./schedule"

  schedule = var.schedule
  held     = local.first_policy_exists ? local.first_policy : null
}

module "contents" {
  source = "./contents"

  contents     = var.contents
  held         = try(local.held.backup_datasource_parameters[0], null)
  has_instance = local.has_instance
}

locals {
  schedule = module.schedule.typed
  contents = module.contents.typed
}

# Each ID is rebuilt from its parts, since the provider refuses another letter case.
locals {
  storage              = split("/", var.storage_container_id)
  storage_account      = lower(local.storage[8])
  storage_container    = lower(local.storage[12])
  storage_account_id   = "/subscriptions/${local.storage[2]}/resourceGroups/${local.storage[4]}/providers/Microsoft.Storage/storageAccounts/${local.storage_account}"
  storage_container_id = "${local.storage_account_id}/blobServices/default/containers/${local.storage_container}"

  vault    = split("/", var.vault.id)
  vault_id = "/subscriptions/${local.vault[2]}/resourceGroups/${local.vault[4]}/providers/Microsoft.DataProtection/backupVaults/${local.vault[8]}"

  given_groups       = { own = var.snapshot_resource_group_id, source = var.source_snapshot_resource_group_id }
  snapshot_groups    = { for whose, id in local.given_groups : whose => split("/", id) if local.has_group[whose] }
  snapshot_group_ids = { for whose, parts in local.snapshot_groups : whose => "/subscriptions/${parts[2]}/resourceGroups/${parts[4]}" }
}
