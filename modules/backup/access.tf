# The roles and the trusted access that a backup needs, and a wait for them to spread.

locals {
  shared = {
    for switch, default in {
      extension_on_storage_enabled = true
      vault_on_cluster_enabled     = true
      vault_on_account_enabled     = true
      vault_on_container_enabled   = false
      vault_on_snapshots_enabled   = true
      cluster_on_snapshots_enabled = true
    } : switch => nonsensitive(try(coalesce(var.shared_roles[switch]), default))
  }

  snapshots_id = local.has_group.own ? local.snapshot_group_ids["own"] : null
  source_id    = local.has_group.source ? local.snapshot_group_ids["source"] : null

  # State format: the keys.
  roles = {
    extension_on_storage = {
      principal = module.extension.aks_assigned_identity_principal_id
      role      = "Storage Blob Data Contributor"
      scope     = local.storage_account_id
      enabled   = local.shared.extension_on_storage_enabled
    }
    cluster_on_snapshots = {
      principal = var.cluster_principal_id
      role      = "Contributor"
      scope     = local.snapshots_id
      enabled   = local.has_group.own && local.shared.cluster_on_snapshots_enabled
    }
    cluster_on_source_snapshots = {
      principal = var.cluster_principal_id
      role      = "Contributor"
      scope     = local.source_id
      enabled   = local.has_group.source && local.source_is_another
    }
    vault_on_cluster = {
      principal = var.vault.principal_id
      role      = "Reader"
      scope     = module.extension.cluster_id
      enabled   = local.shared.vault_on_cluster_enabled
    }
    vault_on_account = {
      principal = var.vault.principal_id
      role      = "Storage Blob Data Reader"
      scope     = local.storage_account_id
      enabled   = local.shared.vault_on_account_enabled
    }
    vault_on_container = {
      principal = var.vault.principal_id
      role      = "Storage Blob Data Contributor"
      scope     = local.storage_container_id
      enabled   = local.shared.vault_on_container_enabled
    }
    vault_reads_snapshots = {
      principal = var.vault.principal_id
      role      = "Reader"
      scope     = local.snapshots_id
      enabled   = local.has_group.own && local.shared.vault_on_snapshots_enabled
    }
    vault_manages_snapshots = {
      principal = var.vault.principal_id
      role      = "Disk Snapshot Contributor"
      scope     = local.snapshots_id
      enabled   = local.has_group.own && local.shared.vault_on_snapshots_enabled
    }
    vault_exports_snapshots = {
      principal = var.vault.principal_id
      role      = "Data Operator for Managed Disks"
      scope     = local.snapshots_id
      enabled   = local.has_group.own && local.shared.vault_on_snapshots_enabled
    }
  }
}

resource "azurerm_role_assignment" "this" {
  for_each = { for key, grant in local.roles : key => grant if grant.enabled }

  scope                = each.value.scope
  role_definition_name = each.value.role
  principal_id         = lower(each.value.principal)
  principal_type       = "ServicePrincipal"

  lifecycle {
    precondition {
      condition     = each.value.principal != null
      error_message = "Azure gave the extension no identity, so it cannot be granted its storage role. Check that the cluster uses a managed identity and that the install succeeded."
    }
  }
}

resource "azurerm_kubernetes_cluster_trusted_access_role_binding" "vault" {
  # State format: the default name.
  name                  = try(coalesce(var.names.trusted_access), "backup-${substr(sha1(lower(local.vault_id)), 0, 8)}")
  kubernetes_cluster_id = module.extension.cluster_id
  source_resource_id    = local.vault_id
  roles                 = ["Microsoft.DataProtection/backupVaults/backup-operator"]

  lifecycle {
    # The first test lets a mock provider through, whose subscription is not a GUID.
    precondition {
      condition = length(data.azurerm_client_config.this.subscription_id) != 36 || alltrue([
        for subscription in concat(
          [module.extension.cluster_subscription_id, local.vault[2]],
          [for whose, parts in local.snapshot_groups : parts[2] if whose == "own"],
        ) :
        lower(subscription) == lower(data.azurerm_client_config.this.subscription_id)
      ])
      error_message = "The cluster, the vault and the snapshot resource group must be in the provider's subscription, because the provider looks for them there whatever their IDs say. Pass this module a provider for their subscription."
    }
  }
}

# The provider waits neither for roles to spread nor, before 4.75, for the binding.
resource "time_sleep" "roles" {
  create_duration = "${var.role_wait_seconds}s"
  triggers        = { for key, assignment in azurerm_role_assignment.this : key => assignment.id }
  depends_on      = [azurerm_kubernetes_cluster_trusted_access_role_binding.vault]
}
