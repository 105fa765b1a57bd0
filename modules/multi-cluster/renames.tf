# Terraform takes a renamed key of clusters for one cluster that leaves and one that joins, and uninstalls the extension.
# A plan cannot read the keys that leave. So a new key may install only where a rename is ruled out:
#
# - no key leaves, or
# - one key leaves, one joins, and the call then has another set of clusters, all known at plan.

locals {
  size = length(local.ring_of)

  recorded_times = { for key, _ in local.ring_of : key => try(local.identity[key].triggers_replace, null) }

  join_times     = sort([for key, time in local.recorded_times : time if(local.lacks_time[key] ? false : can(timeadd(time, "0s")))])
  last_join      = try(reverse(local.join_times)[0], "")
  size_before_it = local.size - length([for time in local.join_times : time if time == local.last_join])
}

# Two records, each named by a number of clusters. When two clusters become three, size["2"] is updated from "now" to
# "before the last join". If a key leaves in that plan too, the number of keys that stay names no record that said "now".
resource "terraform_data" "size" {
  for_each = merge({ (local.size_before_it) = "before the last join" }, { (local.size) = "now" })

  input = each.value
}

# Follows the set of clusters, whatever their keys.
resource "terraform_data" "roster" {
  input = nonsensitive(sha1(jsonencode(toset([for install in local.installs : lower(install.cluster_id)]))))
}

locals {
  staying  = length([for joins in local.joins : true if !joins])
  changing = length([for changes in local.identity_changes : true if changes])

  counts = { size = local.size, staying = local.staying }

  is_first_apply = local.roster_is_created && length(local.installed) == 0
  none_leaves    = local.is_changed.staying && !local.is_created.staying
  is_swap = (
    !local.is_changed.size && local.changing == 1 && local.roster_is_changed && !local.roster_is_created &&
    !local.roster_is_unknown
  )
  is_no_rename = local.is_first_apply || local.none_leaves || local.is_swap

  # With a moved block, a new key installs nothing.
  newcomers = [for key in local.installing : key if local.joins[key] && !can(local.approved[key])]

  rename_refusal = length(local.newcomers) == 0 ? "" : local.is_no_rename ? "" : <<-EOT
    The plan cannot tell whether a key of clusters was renamed, which would uninstall its extension, and prevent_replacement is on. The new keys are: ${join(", ", local.newcomers)}.
    For each key that you renamed, add a block like this one. The old key is among those that the plan destroys.
    moved {
      from = <call>.azurerm_kubernetes_cluster_extension.this["<the old key>"]
      to   = <call>.azurerm_kubernetes_cluster_extension.this[${jsonencode(try(local.newcomers[0], ""))}]
    }
    For keys that are new clusters, use two applies: first without those keys, and then with them.
  EOT
}

# State format 3 has the same digest there.
moved {
  from = terraform_data.completed
  to   = terraform_data.roster
}
