# What the guard remembers, and how prevent_replacement = false lets a change through.

locals {
  # A switch that is unknown at plan leaves the guard on.
  guarded = nonsensitive(can([index([true], var.prevent_replacement), true][1]))

  wanted    = { instance = local.backs_up, policy = local.has_policy }
  container = lower(join("/", compact([for key in ["config.storageAccount", "bucket"] : merge(local.derived, var.configuration_settings)["configuration.backupStorageLocation.${key}"]])))

  container_spellings = can([index([], local.container), true][1]) ? [] : [local.container, sha256(local.container)]

  # Not the schedule or the contents: a new one may be what Azure already holds.
  policy_identity = local.has_policy ? "${local.vault_id} ${local.policy_name}" : ""
  identities = {
    policy    = local.policy_identity
    instance  = local.backs_up ? join(" ", compact([local.vault_id, local.instance_name, var.cluster_id, var.snapshot_resource_group_id, local.policy_identity])) : ""
    container = local.container
  }
}

resource "terraform_data" "identity" {
  for_each = local.identities

  input = nonsensitive(sha1(lower(each.value)))
}

locals {
  # Always null, but unknown, which counts as a change, in a plan that changes the identity.
  change_of = { for what, record in terraform_data.identity : what => one(compact([substr(record.output, 0, 0)])) }
}

# An unknown list replaces the instance or the policy. The root module's record explains how.
resource "terraform_data" "replace" {
  for_each = local.wanted

  input = compact([
    nonsensitive(can([index([true], var.prevent_replacement || var.adopting), true][1])) || can([index([], terraform_data.identity[each.key].id), true][1])
    ? "" : substr(terraform_data.identity[each.key].output, 0, 0)
  ])
}

# Whether the call has had an instance and a policy. State format.
resource "terraform_data" "kept" {
  for_each = local.wanted

  input            = tostring(each.value)
  triggers_replace = each.value || !local.guarded ? local.change_of[each.key] : null

  depends_on = [module.extension.id]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  dropped = [for what, wanted in local.wanted : what if local.guarded && !wanted && !can([index(["false"], try(terraform_data.kept[what].input, "false")), true][1])]
}

# Never created, like the one in internal/guard. The instance and the policy wait for it, so that no -target drops one unseen.
resource "terraform_data" "refusal" {
  count = min(1, length(local.dropped))

  lifecycle {
    precondition {
      condition     = length(local.dropped) == 0
      error_message = <<-EOT
        backups_enabled or existing_policy would delete the backup ${join(" and ", local.dropped)}, which can cost recovery points, and prevent_replacement is on.
        Undo the change, or keep it outside Terraform as "Restore" in this module's README describes. To go ahead, set prevent_replacement = false for one apply.
      EOT
    }
  }
}

# The container that holds the recovery points, or its digest if it is sensitive. State format.
resource "terraform_data" "container" {
  input            = nonsensitive(issensitive(local.container) ? sha256(local.container) : local.container)
  triggers_replace = local.guarded ? null : local.change_of["container"]

  depends_on = [azurerm_data_protection_backup_instance_kubernetes_cluster.this, time_sleep.roles]

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition = !local.guarded || can([index([], self.id), true][1]) ? true : contains(local.container_spellings, self.input)
      error_message = nonsensitive(<<-EOT
        The storage container would change, or is unknown until apply, and prevent_replacement is on. The recovery points are in "${self.input}".
        Undo the change. Or, to go ahead, set prevent_replacement = false for one apply, and keep the old container until they expire.
      EOT
      )
    }
  }
}

moved {
  from = terraform_data.kept["container"]
  to   = terraform_data.container
}
