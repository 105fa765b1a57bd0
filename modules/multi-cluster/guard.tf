# The root module spends up to four records on an extension. Terraform's time grows
# faster than the number of records, so here one per cluster does all the work.

locals {
  caseless = { for key, install in local.installs : key => nonsensitive(lower("${var.extension_type} ${install.train}")) }
  shared   = [var.name, var.namespaces.release_namespace, var.namespaces.target_namespace, try(values(var.plan), null)]
}

resource "terraform_data" "record" {
  for_each = local.installs

  # Follows every force-new input.
  input = nonsensitive(sha1(jsonencode([each.value.cluster_id, each.value.version, local.caseless[each.key], local.shared])))

  # Never changes: the type and train that the cluster joined with.
  triggers_replace = local.caseless[each.key]

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

# An extension ignores changes to its type and train and is reinstalled when its
# entry here changes, so that letter case alone never reinstalls it. A cluster
# has no entry until it leaves what it joined with: a new entry would reinstall
# an extension that is being imported or moved in.
resource "terraform_data" "moves" {
  input = tomap({
    for key, record in terraform_data.record : key => local.caseless[key]
    if record.triggers_replace != local.caseless[key]
  })

  # Every extension waits for this record, so a refusal here stops them all.
  lifecycle {
    precondition {
      condition     = length(local.unknown_rings) == 0
      error_message = "No such ring: ${join(", ", local.unknown_rings)}. Add it to rings, or correct clusters and reinstall_approved_rings. The rings are: ${join(", ", keys(var.rings))}."
    }

    precondition {
      condition     = length(setsubtract(nonsensitive(keys(var.cluster_protected_settings)), keys(var.clusters))) == 0
      error_message = "cluster_protected_settings has secrets for no cluster. Each of its keys must be a key of clusters, in the same letter case."
    }

    precondition {
      condition     = local.check_level != "error" || local.findings_text == ""
      error_message = local.findings_text
    }
  }
}

locals {
  ring_of = { for key, cluster in var.clusters : key => coalesce(cluster.ring, "default") }

  # No known id or digest is "", so can([index([""], x), true][1]) is true only for
  # an x that is unknown at plan. A record's id is unknown while it is new, and
  # its output while its input changes. An extension's id is unknown while it is
  # installed or reinstalled.
  moves_are_unknown = can([regex("\\z.", jsonencode(terraform_data.moves.input)), true][1])

  changed = [
    for key, record in terraform_data.record : key
    if !can([index([""], record.id), true][1]) && (local.moves_are_unknown || can([index([""], record.output), true][1]))
  ]

  unapproved_reinstalls = {
    for key in local.changed : local.ring_of[key] => key...
    if var.prevent_replacement && !contains(var.reinstall_approved_rings, local.ring_of[key]) && can([index([""], local.extensions[key].id), true][1])
  }

  guard_message = <<-EOT
    The extension would be uninstalled and installed again, and prevent_replacement is on. The plan above shows each old and new value.
      ${join("\n  ", [for ring, members in local.unapproved_reinstalls : "ring ${ring}: ${join(", ", members)}"])}
    Undo the change. Or, to go ahead and lose what the extension holds, name the ring in reinstall_approved_rings for one apply.
  EOT
}
