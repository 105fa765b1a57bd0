# Terraform takes a renamed key of clusters for one cluster that leaves and one that joins. These records tell the two apart.

locals {
  key_of = nonsensitive({ for key, install in local.installs : nonsensitive(lower(install.cluster_id)) => key })
}

# Changes when a cluster joins or leaves.
resource "terraform_data" "roster" {
  input = nonsensitive(sha1(jsonencode(toset([for install in local.installs : lower(install.cluster_id)]))))
}

# The input changes with any key. triggers_replace keeps the keys as they were, and is sensitive only to keep plans short.
# A plan cannot read a record that it rewrites, so there are two, which take turns: by whether the clusters' number is odd.
resource "terraform_data" "keys" {
  count = 2

  input            = nonsensitive(sha1(jsonencode(local.key_of)))
  triggers_replace = sensitive(local.key_of)

  lifecycle {
    ignore_changes       = [triggers_replace]
    replace_triggered_by = [terraform_data.turn.input[count.index][0]]
  }
}

# Both lists always end up empty. One is unknown, which counts as a change, in a plan that changes the roster.
resource "terraform_data" "turn" {
  input = [for parity in [0, 1] : compact([length(local.clusters) % 2 == parity ? substr(terraform_data.roster.output, 0, 0) : ""])]
}

locals {
  kept_keys_of = [for i in [0, 1] : try(nonsensitive(terraform_data.keys[i].triggers_replace), {}) if !can([index([], terraform_data.keys[i].id), true][1])]

  # The same clusters under other keys.
  only_keys_change = length(local.kept_keys_of) == 2 && can([index([], terraform_data.keys[0].output), true][1]) && !can([index([], terraform_data.roster.output), true][1])

  # The keys that install and are new, with their clusters. With a moved block a new key installs nothing.
  newcomers = {
    for key in local.installing : key => can([index([], local.installs[key].cluster_id), true][1]) ? "" : nonsensitive(lower(local.installs[key].cluster_id))
    if local.joins[key] && !can(local.approved[key])
  }

  # The other keys that each of those clusters has had.
  former_keys = {
    for key, cluster in local.newcomers :
    key => [for former in compact([for kept in local.kept_keys_of : try(kept[cluster], null)]) : former if !can(local.ring_of[former])]
  }

  renamed = [
    for key, former in local.former_keys : <<-EOT
      moved {
        from = <call>.azurerm_kubernetes_cluster_extension.this[${try(jsonencode(former[0]), "\"<the old key>\"")}]
        to   = <call>.azurerm_kubernetes_cluster_extension.this[${jsonencode(key)}]
      }
    EOT
    if length(former) > 0 || local.only_keys_change
  ]
}

# State format 3 has the same digest there.
moved {
  from = terraform_data.completed
  to   = terraform_data.roster
}
