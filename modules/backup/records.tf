# The guard compares the instance and the policy with Azure, in guard.tf. These records cover what a comparison cannot see:
#
# - replace: lets a change through when the guard is off.
# - kept: remembers that the call had an instance or a policy, so that a switch cannot drop one.
#
# Both follow the record identity, which changes when the call names another instance or policy.

locals {
  # A switch that is unknown at plan leaves the guard on.
  guarded = can([index([], var.prevent_replacement), true][1]) ? true : nonsensitive(var.prevent_replacement)

  wanted = { instance = local.backs_up, policy = local.has_policy }

  # Not the schedule: a new one may be what Azure already holds.
  policy_identity = local.has_policy ? "${local.vault_id} ${local.policy_name}" : ""
  identities = {
    policy   = local.policy_identity
    instance = local.backs_up ? join(" ", compact([local.vault_id, local.instance_name, var.cluster_id, var.snapshot_resource_group_id, local.policy_identity])) : ""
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
    can([index([], "${var.prevent_replacement || var.adopting} ${terraform_data.identity[each.key].id}"), true][1]) ? "" :
    nonsensitive(var.prevent_replacement || var.adopting) ? "" : substr(terraform_data.identity[each.key].output, 0, 0)
  ])
}

# "true" from when the call first wants the resource, until it drops the resource with the guard off. State format.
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
  # A record is unknown only if an import finds none. The second half keeps the guard closed if the test for that always said yes.
  kept = {
    for what, _ in local.wanted : what => try(terraform_data.kept[what].input, "false")
    if !(can([index([], try(terraform_data.kept[what].input, "")), true][1]) && !can([index([], what), true][1]))
  }

  dropped = [for what, had in local.kept : what if local.guarded && had == "true" && !local.wanted[what]]
}

# The instance and the policy wait for this, so that no -target drops one unseen.
module "drop_guard" {
  source = "../internal/guard"

  refusals = [length(local.dropped) == 0 ? "" : <<-EOT
    backups_enabled or existing_policy would delete the backup ${join(" and ", local.dropped)}, which can cost recovery points, and prevent_replacement is on.
    Undo the change, or keep it outside Terraform as "Restore" in this module's README describes. To go ahead, set prevent_replacement = false for one apply.
  EOT
  ]
}
