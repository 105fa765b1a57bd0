# As in the root module: the extensions ignore every change that would reinstall them, and a call that differs from Azure is refused.

locals {
  # What Azure cannot change in place, besides the cluster. A call that names no namespace takes any.
  fixed = merge(
    { name = var.name, extension_type = var.extension_type },
    { for field, namespace in local.namespaces : field => namespace if can([lower(namespace), true][1]) },
    { for field in ["name", "product", "publisher", "promotion_code", "version"] : "plan.${field}" => try(coalesce(var.plan[field]), "") },
  )

  compared = flatten([
    for key, extension in local.installed : [
      for field, asked in merge(local.fixed, { cluster_id = local.installs[key].cluster_id }) : {
        at    = "${key}, ${field}"
        held  = try(coalesce(extension[field]), coalesce(extension.plan[0][trimprefix(field, "plan.")]), "")
        asked = can([index([], asked), true][1]) ? "(unknown until apply)" : asked
      }
    ]
  ])

  # The lines or keys that each refusal lists.
  refused = {
    differs = nonsensitive([
      for c in local.compared : nonsensitive(issensitive("${c.held}${c.asked}") ? "${c.at}: (sensitive)" : "${c.at}: Azure has \"${c.held}\", the call has \"${c.asked}\"")
      if lower(c.held) != lower(c.asked)
    ])

    release_unknown = local.release_unknown
    adopting        = nonsensitive(var.adopting) ? concat(tolist(local.installing), keys(local.behind)) : []
    renamed         = local.renamed
  }

  # A switch or a ring that is unknown at plan approves nothing.
  approved = {
    for key, ring in local.ring_of : key => true
    if !nonsensitive(can([index([false], (!var.prevent_replacement || contains(var.reinstall_approved_rings, ring)) && !var.adopting), true][1]))
  }

  identities = { for key, install in local.installs : key => nonsensitive(sha1(lower("${var.name} ${install.cluster_id} ${var.extension_type}"))) }
}

# Follows the name, the cluster and the type.
resource "terraform_data" "identity" {
  for_each = local.identities

  input = each.value

  # When the cluster first tried to install, for module.resend.
  triggers_replace = var.adopting ? "adopted" : plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  # Whether the key is new to the call.
  joins = { for key, _ in local.ring_of : key => can([index([], terraform_data.identity[key].id), true][1]) }
}

# An approved cluster has an entry, which ends up an empty list. It is unknown in a plan that changes the cluster's
# identity, and that reinstalls the extension. An entry that only comes or goes has no first element, and does nothing.
resource "terraform_data" "replace" {
  input = tomap({ for key, _ in local.approved : key => compact([local.joins[key] ? "" : try(substr(terraform_data.identity[key].output, 0, 0), "")]) })

  # Every extension waits for this record, so a refusal here stops them all.
  lifecycle {
    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }

    precondition {
      condition     = length(local.unknown_rings) == 0
      error_message = "No such ring: ${join(", ", local.unknown_rings)}. Add it to rings, or correct clusters, upgrades and reinstall_approved_rings. The rings are: ${join(", ", nonsensitive(keys(var.rings)))}."
    }

    precondition {
      condition     = length(setsubtract(nonsensitive(keys(var.cluster_protected_settings)), keys(local.clusters))) == 0
      error_message = "cluster_protected_settings has secrets for no cluster. Each of its keys must be a key of clusters, in the same letter case."
    }
  }
}

# Never created. The verdict is in a count because an unknown count fails the plan, whereas an unknown condition would wait for the apply.
resource "terraform_data" "refusal" {
  count = min(1, length(flatten(values(local.refused))))

  lifecycle {
    precondition {
      condition     = length(local.refused.differs) == 0
      error_message = <<-EOT
        The extension in Azure differs from the call, and only a reinstall could change that.
          ${join("\n  ", local.refused.differs)}
        To keep it, give the call Azure's value. If a value is unknown, first apply what it comes from, with -target.
        To reinstall it and lose what it holds, apply with -replace='<call>.azurerm_kubernetes_cluster_extension.this["<key>"]'. A new name, cluster or type also passes if reinstall_approved_rings has the cluster's ring.
      EOT
    }

    precondition {
      condition     = length(local.refused.release_unknown) == 0
      error_message = "The release of ${join(", ", local.refused.release_unknown)} is unknown until apply, so the plan cannot tell whether to upgrade. Write it as a literal or a variable, or first apply what it comes from, with -target."
    }

    precondition {
      condition     = length(local.refused.adopting) == 0
      error_message = "The extension would be installed, reinstalled or upgraded on ${join(", ", local.refused.adopting)}, and adopting is on. Check your import and moved blocks, and give each ring the release that Azure holds."
    }

    precondition {
      condition     = length(local.refused.renamed) == 0
      error_message = <<-EOT
        A key of clusters was renamed, which would uninstall its extension, and prevent_replacement is on. Add this, and check "from" against what the plan destroys:
        ${join("", local.refused.renamed)}
        If the plan destroys no extension, name the cluster's ring in reinstall_approved_rings for this apply.
      EOT
    }
  }
}
