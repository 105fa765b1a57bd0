locals {
  # The vault's storage role is on the container, so that clusters with a
  # container each can share the vault and the account.
  roles = {
    extension_on_storage = {
      principal = module.extension.aks_assigned_identity_principal_id
      role      = "Storage Blob Data Contributor"
      scope     = local.storage_account_id
      enabled   = true
    }
    cluster_on_snapshots = {
      principal = var.cluster_principal_id
      role      = "Contributor"
      scope     = local.snapshots_id
      enabled   = var.shared_roles.cluster_on_snapshots_enabled
    }
    vault_on_cluster = {
      principal = var.vault.principal_id
      role      = "Reader"
      scope     = module.extension.cluster_id
      enabled   = true
    }
    vault_on_container = {
      principal = var.vault.principal_id
      role      = "Storage Blob Data Contributor"
      scope     = local.storage_container_id
      enabled   = var.shared_roles.vault_on_container_enabled
    }
    vault_reads_snapshots = {
      principal = var.vault.principal_id
      role      = "Reader"
      scope     = local.snapshots_id
      enabled   = var.shared_roles.vault_on_snapshots_enabled
    }
    vault_manages_snapshots = {
      principal = var.vault.principal_id
      role      = "Disk Snapshot Contributor"
      scope     = local.snapshots_id
      enabled   = var.shared_roles.vault_on_snapshots_enabled
    }
    vault_exports_snapshots = {
      principal = var.vault.principal_id
      role      = "Data Operator for Managed Disks"
      scope     = local.snapshots_id
      enabled   = var.shared_roles.vault_on_snapshots_enabled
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

resource "time_sleep" "roles" {
  create_duration = "${var.role_wait_seconds}s"
  triggers        = { for key, assignment in azurerm_role_assignment.this : key => assignment.id }
}

resource "azurerm_kubernetes_cluster_trusted_access_role_binding" "vault" {
  name                  = "backup-${substr(sha1(lower(local.vault_id)), 0, 8)}"
  kubernetes_cluster_id = module.extension.cluster_id
  source_resource_id    = local.vault_id
  roles                 = ["Microsoft.DataProtection/backupVaults/backup-operator"]

  lifecycle {
    precondition {
      condition = alltrue([
        for subscription in [module.extension.cluster_subscription_id, local.vault.subscription, local.snapshots.subscription] :
        lower(subscription) == lower(data.azurerm_client_config.this.subscription_id)
      ])
      error_message = "The cluster, the vault and the snapshot resource group must be in the provider's subscription, because the provider looks for them there whatever their IDs say. Pass this module a provider for their subscription."
    }
  }
}
