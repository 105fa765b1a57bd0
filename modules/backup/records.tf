# The guard compares the instance and the policy with Azure, in guard.tf. These records cover what a comparison cannot see:
#
# - replace: lets a change through when the guard is off.
# - kept: remembers that the call had an instance or a policy, so that a switch cannot drop one.
#
# Both follow the records named identity, each of which changes with one thing that the call names.

locals {
  # A switch that is unknown at plan leaves the guard on.
  switch_is_unknown = can([index([], "${var.prevent_replacement} ${var.adopting}"), true][1])
  guarded           = local.switch_is_unknown ? true : nonsensitive(var.prevent_replacement)
  may_replace       = local.guarded ? false : !nonsensitive(var.adopting)

  # State format: a new digest under an old key would delete the instance of a call whose guard is off.
  identities = {
    vault          = local.vault_id
    cluster        = var.cluster_id
    name_and_group = local.backs_up ? join(" ", compact([local.instance_name, var.snapshot_resource_group_id])) : ""
    has_schedule   = tostring(local.has_schedule)
  }
}

resource "terraform_data" "identity" {
  for_each = local.identities

  input = nonsensitive(sha1(lower(each.value)))
}

locals {
  is_new_identity = { for what, _ in local.identities : what => can([index([], terraform_data.identity[what].id), true][1]) }

  # Always "", but unknown, which counts as a change, in a plan that changes the identity.
  change_of = { for what, _ in local.identities : what => try(substr(terraform_data.identity[what].output, 0, 0), "") }

  # No policy is part of what the instance is. The first policy's default name comes from the cluster.
  names_policy = nonsensitive(can([coalesce(var.names.policy), true][1]))
  replaced_by  = { instance = ["vault", "cluster", "name_and_group"], policy = local.has_schedule && !local.names_policy ? ["vault", "cluster"] : ["vault"] }
}

# An unknown list replaces the instance or the first policy. The root module's record explains how.
resource "terraform_data" "replace" {
  for_each = local.replaced_by

  input = compact([for what in each.value : local.may_replace && !local.is_new_identity[what] ? local.change_of[what] : ""])
}

locals {
  wanted = { instance = local.backs_up, policy = local.has_schedule }

  # Null, but unknown in a plan that turns backups on or off, or that first gives a schedule.
  backups_change  = one(compact([local.change_of.name_and_group]))
  schedule_change = one(compact([local.change_of.has_schedule]))
  switched        = { instance = local.backups_change, policy = local.has_schedule ? local.schedule_change : local.backs_up ? null : local.backups_change }
}

# "true" from when the call first wants the resource, until it turns backups off with the guard off. State format.
resource "terraform_data" "kept" {
  for_each = local.wanted

  input            = tostring(each.value)
  triggers_replace = each.value || !local.guarded ? local.switched[each.key] : null

  depends_on = [module.extension.id]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # A record is unknown only if an import finds none. The second test keeps the guard closed if the first always said yes.
  lacks_kept     = { for what, _ in local.wanted : what => can([index([], try(terraform_data.kept[what].input, "")), true][1]) }
  test_is_broken = can([index([], "known"), true][1])
  had            = { for what, _ in local.wanted : what => local.lacks_kept[what] && !local.test_is_broken ? false : try(terraform_data.kept[what].input == "true", false) }

  dropped = [for what, had in local.had : what if local.guarded && had && !local.backs_up]
}

# The instance and the policy wait for this, so that no -target drops one unseen.
module "drop_guard" {
  source = "../internal/guard"

  refusals = [length(local.dropped) == 0 ? "" : <<-EOT
    backups_enabled = false would delete the backup ${join(" and ", local.dropped)}, which can cost recovery points, and prevent_replacement is on.
    Undo the change, or keep it outside Terraform as "Restore" in this module's README describes. To go ahead, set prevent_replacement = false for one apply.
  EOT
  ]
}
