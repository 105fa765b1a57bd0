locals {
  by_ring = {
    for reason, clusters in local.refused : reason => nonsensitive(join("\n  ", [
      for ring, members in { for key in clusters : local.installing[key].ring => key... } : "ring ${ring}: ${join(", ", members)}"
    ]))
  }

  moved_blocks = [for key in local.refused.rename : <<-EOT
    moved {
      from = <this call's address>.azurerm_kubernetes_cluster_extension.this[${local.installing[key].old_key == key ? "\"<the old key>\"" : jsonencode(local.installing[key].old_key)}]
      to   = <this call's address>.azurerm_kubernetes_cluster_extension.this[${jsonencode(key)}]
    }
    EOT
  ]

  mismatch_refusal = <<-EOT
    The extension in Azure is not the one that this call describes. Azure holds:
      ${nonsensitive(join("\n  ", local.mismatches))}
    To keep it, correct the call and set adopting = true for one apply. To change its train in place, list its ring in upgrades. To reinstall it as the call describes, approve its ring and apply with -replace.
  EOT
}

# Never created, like the one in internal/guard.
resource "terraform_data" "refusal" {
  count = nonsensitive(length(flatten(values(local.refused))) > 0) ? 1 : 0

  lifecycle {
    precondition {
      condition     = length(local.refused.guard) == 0
      error_message = <<-EOT
        The extension would be uninstalled and installed again, and prevent_replacement is on. The plan above shows each old and new value.
          ${local.by_ring.guard}
        Undo the change. Or, to go ahead and lose what the extension holds, name the ring in reinstall_approved_rings for one apply.
        To change a ring's release in place, add:
          upgrades = { ${try(jsonencode(local.installing[local.refused.guard[0]].ring), "")} = { from_version = "<the old version above, or auto>", location = "<an Azure region>" } }
        If the plan only creates it, the guard could not tell. Apply with -replace='<this call's address>.terraform_data.record["<key>"]', which lets that one cluster through.
      EOT
    }

    precondition {
      condition     = length(local.refused.rename) == 0
      error_message = <<-EOT
        A key of clusters was renamed, which would uninstall its extension, and prevent_replacement is on. Add this, and check "from" against what the plan above destroys:
        ${join("", local.moved_blocks)}
        If the state already has the new key, apply once with -replace='<this call's address>.terraform_data.keys[0]' instead.
      EOT
    }

    precondition {
      condition     = length(local.refused.adopting) == 0
      error_message = <<-EOT
        The extension would be installed or reinstalled, and adopting is on. Find these in the plan above.
          ${local.by_ring.adopting}
          "will be created": no import or moved block leads to it. Check the block's address and ID.
          "must be replaced": copy the old value marked "forces replacement" into the call.
      EOT
    }

    precondition {
      condition     = length(local.refused.upgrade) == 0
      error_message = <<-EOT
        The extension could be reinstalled, which never happens in a ring that upgrades lists. Find these in the plan above.
          ${local.by_ring.upgrade}
          "will be created": add a new cluster in an apply that updates no other. Otherwise take the ring out of upgrades to install.
          The version "forces replacement": Azure holds the old version shown. Write it, or "auto" if there is none, as the ring's from_version, or for one cluster in from_versions. To upgrade a cluster that joined while this upgrade was listed, set adopting = true.
      EOT
    }

    precondition {
      condition     = length(local.refused.beside_upgrade) == 0
      error_message = "This plan upgrades some clusters and installs again on others, which a failed upgrade would leave with no extension. Apply the two one after the other.\n  ${local.by_ring.beside_upgrade}"
    }
  }
}
