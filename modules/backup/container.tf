# The storage container holds the recovery points. It is a setting of the extension, so the provider would change it by an
# ordinary update, and a plan cannot read Azure's value. Two records remember it.
#
# Dapr's records follow the call, which suits settings that a reinstall may change. These must hold through a reinstall too.

locals {
  container = lower(join(
    "/",
    compact([
      for key in ["config.storageAccount", "bucket"] :
      merge(local.derived, var.configuration_settings)["configuration.backupStorageLocation.${key}"]
    ]),
  ))
}

# Written before the extension, so it outlasts a destroy that Azure refuses.
resource "terraform_data" "container_identity" {
  input = nonsensitive(sha1(local.container))
}

# The container, or its digest if it is sensitive. It is written last, so that a first install that failed can correct it. State format.
resource "terraform_data" "container" {
  input            = nonsensitive(issensitive(local.container) ? sha256(local.container) : local.container)
  triggers_replace = local.guarded ? null : one(compact([substr(terraform_data.container_identity.output, 0, 0)]))

  depends_on = [azurerm_data_protection_backup_instance_kubernetes_cluster.this, time_sleep.roles]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # A destroy that Azure refused has removed the record, and only container_identity is left to tell.
  install_failed    = local.is_pending.instance && !module.once.is_created.instance
  identity_changes  = local.is_pending.identity_output && !local.is_pending.identity
  changes_unnoticed = local.identity_changes && !local.is_pending.extension && !local.install_failed

  changes_container = nonsensitive(
    local.is_pending.record ? local.changes_unnoticed :
    local.is_pending.container ? true : !contains([local.container, sha256(local.container)], terraform_data.container.input)
  )

  container_refusal = !(local.guarded && local.changes_container) ? "" : <<-EOT
    The storage container would change, or is unknown until apply, and prevent_replacement is on. The recovery points are in ${local.is_pending.record ? "the container that the extension's settings name in Azure" : jsonencode(terraform_data.container.input)}.
    Undo the change. Or, to go ahead, set prevent_replacement = false for one apply, and keep the old container until they expire. That deletes only the roles on the old container and its account.
  EOT
}

# State format 3 has it there.
moved {
  from = terraform_data.kept["container"]
  to   = terraform_data.container
}
