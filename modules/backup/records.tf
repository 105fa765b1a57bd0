# The guard compares the instance and the policy with Azure, in guard.tf. These records cover what a comparison cannot see:
#
# - identity: each changes with one thing that the call names.
# - replace: lets such a change through when the guard is off.
# - module.once: remembers that the call had an instance or a policy, so that a switch cannot drop one.

locals {
  guarded     = local.switch_is_unknown ? true : nonsensitive(var.prevent_replacement)
  may_replace = local.guarded ? false : !nonsensitive(var.adopting)

  # State format: a new digest under an old key would delete the instance of a call whose guard is off.
  identities = {
    vault          = local.vault_id
    cluster        = var.cluster_id
    name_and_group = local.backs_up ? join(" ", compact([local.instance_name, var.snapshot_resource_group_id])) : ""
  }
}

# A digest of each thing that only a new instance or policy could change.
resource "terraform_data" "identity" {
  for_each = local.identities

  input = nonsensitive(sha1(lower(each.value)))
}

locals {
  # Always "", but unknown, which counts as a change, in a plan that changes the identity.
  change_of = { for what, _ in local.identities : what => try(substr(terraform_data.identity[what].output, 0, 0), "") }

  # No policy is part of what the instance is. The first policy's default name comes from the cluster.
  replaced_by = {
    instance = ["vault", "cluster", "name_and_group"]
    policy   = local.has_schedule && !local.names_policy ? ["vault", "cluster"] : ["vault"]
  }
}

# An unknown list replaces the instance or the first policy. The root module's record explains how.
resource "terraform_data" "replace" {
  for_each = local.replaced_by

  input = compact([for what in each.value : local.may_replace && !local.is_new_identity[what] ? local.change_of[what] : ""])
}

# From when the call first wants the instance or a first policy, until it turns backups off with the guard off.
module "once" {
  source = "../internal/once"

  wanted  = { instance = local.backs_up, policy = local.has_schedule }
  forgets = !local.guarded && !local.backs_up

  depends_on = [module.extension.id]
}

# State formats up to 7 have these here.
moved {
  from = terraform_data.kept["instance"]
  to   = module.once.terraform_data.kept["instance"]
}

moved {
  from = terraform_data.kept["policy"]
  to   = module.once.terraform_data.kept["policy"]
}

locals {
  dropped = [for what, had in module.once.had : what if local.guarded && had && !local.backs_up]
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
