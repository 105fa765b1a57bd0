# As internal/guard, but with one watcher for all clusters: one each would make a plan of 1,000 take minutes.

# The watcher: replaced when any extension is updated or replaced, but not when one is created.
resource "terraform_data" "guard" {
  count = (var.prevent_replacement || length(var.upgrades) > 0) && length(var.clusters) > 0 ? 1 : 0

  lifecycle {
    replace_triggered_by = [azurerm_kubernetes_cluster_extension.this]
  }
}

# The marker: written by the first apply that installs everywhere, and updated when a cluster joins or leaves.
resource "terraform_data" "completed" {
  input      = nonsensitive(sha1(jsonencode(toset([for install in local.installs : lower(install.cluster_id)]))))
  depends_on = [azurerm_kubernetes_cluster_extension.this]

  lifecycle {
    # Without this, ignore_changes would hide a wrong import or a change made in Azure.
    precondition {
      condition     = length(local.mismatches) == 0
      error_message = local.mismatch_refusal
    }

    precondition {
      condition     = length(local.misplaced) == 0
      error_message = "An upgrade sends the extension's scope again, and Azure holds one that the call does not name. Set namespaces to it, which changes nothing: ${nonsensitive(join(", ", local.misplaced))}."
    }
  }
}

# Updated by a rename, and replaced when a cluster joins or leaves. triggers_replace
# keeps the key that each cluster had then, and is sensitive only to keep plans short.
resource "terraform_data" "keys" {
  count = var.prevent_replacement ? 1 : 0

  input            = nonsensitive(sha1(jsonencode(local.key_of)))
  triggers_replace = sensitive(local.key_of)

  lifecycle {
    ignore_changes       = [triggers_replace]
    replace_triggered_by = [terraform_data.completed]
  }
}

module "unknown" {
  source = "../internal/unknown"

  record_inputs = terraform_data.keys[*].input
  values = {
    extension = { for key, extension in local.in_state : key => extension.id }
    inputs    = { for key, joining in local.joining : key => joining.inputs }
    shared    = { watcher = one(terraform_data.guard[*].id), marker = terraform_data.completed.id }
    keys      = { id = one(terraform_data.keys[*].id), output = one(terraform_data.keys[*].output) }
  }
}

locals {
  key_of      = { for key, install in local.installs : lower(install.cluster_id) => key }
  former_keys = module.unknown.is.keys.id ? {} : try(nonsensitive(terraform_data.keys[0].triggers_replace), {})
  renames     = module.unknown.is.keys.output && !module.unknown.is.keys.id

  # The clusters where this plan creates or replaces the extension.
  installing = {
    for key, is_installed in module.unknown.is.extension : key => {
      ring     = module.unknown_records.is.approval[key] ? "(unknown until apply)" : local.ring_of[key]
      approved = !nonsensitive(var.prevent_replacement) || local.is_approved[key]
      listed   = can([local.listed[key], true][1])
      upgraded = can([local.upgrade_of[key], true][1])
      is_new   = module.unknown_records.is.record[key]
      old_key  = length(local.former_keys) == 0 ? key : nonsensitive(try(local.former_keys[lower(local.installs[key].cluster_id)], key))

      # Before the first apply has completed, a failed install looks like a reinstall. It passes if its inputs are unchanged.
      is_retry = module.unknown.is.shared.marker && !module.unknown.is.inputs[key] ? try(local.records[key].triggers_replace.inputs == local.joining[key].inputs, false) : false
    } if is_installed
  }

  may_replace = module.unknown.is.shared.watcher

  # The keys of the clusters that each reason applies to.
  refused = {
    adopting = [for key, c in local.installing : key if nonsensitive(var.adopting)]
    guard    = [for key, c in local.installing : key if local.may_replace && !c.is_new && !c.is_retry && !c.approved && !c.listed && !nonsensitive(var.adopting)]
    rename   = [for key, c in local.installing : key if c.is_new && (local.renames || c.old_key != key) && !c.approved]
    upgrade  = [for key, c in local.installing : key if c.upgraded || (c.listed && local.may_replace)]

    # Creates wait for every deployment and deletes do not, so a failed upgrade would strand these.
    beside_upgrade = [for key, c in local.installing : key if length(module.upgrade.from_versions) > 0 && !c.is_new && c.approved && !c.listed]
  }

  mismatches = [
    for key, extension in local.in_state : "${key}: type ${extension.extension_type}, train ${coalesce(extension.release_train, "(none)")}"
    if lower(extension.extension_type) != lower(var.extension_type) || (
      local.installs[key].version != null || local.upgrading[key] ? false : lower(extension.release_train) != lower(local.installs[key].train)
    )
  ]

  misplaced = flatten([
    for key, extension in local.in_state : [
      for namespace in compact([extension.target_namespace, extension.release_namespace]) :
      "${key} is in ${namespace}" if namespace != module.catalog.usual_namespace
    ] if local.upgrading[key] && local.given_namespace == null && module.catalog.usual_namespace != null
  ])
}
