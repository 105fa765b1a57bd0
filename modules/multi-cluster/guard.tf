# As in the root module: the extensions ignore every change that would reinstall them, and a call that differs from Azure is refused.

locals {
  # What Azure cannot change in place, besides the cluster. A call that names no namespace takes any.
  fixed = merge(
    { name = var.name, extension_type = var.extension_type },
    { for field, namespace in local.namespaces : field => namespace if local.names_namespace[field] },
    { for field in ["name", "product", "publisher", "promotion_code", "version"] : "plan.${field}" => try(coalesce(var.plan[field]), "") },
  )

  not_adopted = nonsensitive(var.adopting) ? concat(local.installing, keys(local.behind)) : []
}

module "guard" {
  source = "../internal/guard"

  words = {
    what        = "The extension"
    remedy      = "a reinstall"
    way_through = "To reinstall it and lose what it holds, apply with -replace='<call>.azurerm_kubernetes_cluster_extension.this[\"<key>\"]'. A new name, cluster or type also passes if reinstall_approved_rings has the cluster's ring."
  }

  resources = {
    for key, extension in local.installed : key => {
      id = extension.id

      values = {
        for field, asked in merge(local.fixed, { cluster_id = local.installs[key].cluster_id }) :
        field => [try(coalesce(extension[field]), coalesce(extension.plan[0][trimprefix(field, "plan.")]), ""), asked]
      }
    }
  }

  refusals = [
    local.rename_refusal,
    length(local.release_unknown) == 0 ? "" : "The release of ${join(", ", local.release_unknown)} is unknown until apply, so the plan cannot tell whether to upgrade. Write it as a literal or a variable, or first apply what it comes from, with -target.",
    length(local.not_adopted) == 0 ? "" : "The extension would be installed, reinstalled or upgraded on ${join(", ", local.not_adopted)}, and adopting is on. Check your import and moved blocks, and give each ring the release that Azure holds.",
  ]
}

locals {
  # The clusters that may reinstall. A switch or a ring that is unknown at plan approves nothing.
  switches = {
    for key, ring in local.ring_of :
    key => nonsensitive((!var.prevent_replacement || contains(var.reinstall_approved_rings, ring)) && !var.adopting)
  }
  approved = { for key, switch in local.switches : key => true if(local.is_undecided[key] ? false : switch) }

  identities = {
    for key, install in local.installs : key => nonsensitive(sha1(lower("${var.name} ${install.cluster_id} ${var.extension_type}")))
  }
}

# Follows the name, the cluster and the type.
resource "terraform_data" "identity" {
  for_each = local.identities

  input = each.value

  # When the key joined the call.
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  # The only reference to these records. Each reference adds an edge for every cluster to Terraform's graph.
  identity = terraform_data.identity
}

module "canary" {
  source = "../internal/canary"
}

# An approved cluster has an entry, which ends up an empty list. It is unknown in a plan that changes the cluster's
# identity, and that reinstalls the extension. An entry that only comes or goes has no first element, and does nothing.
resource "terraform_data" "replace" {
  input = tomap({
    for key, _ in local.approved : key => compact([local.joins[key] ? "" : try(substr(local.identity[key].output, 0, 0), "")])
  })

  # So that no -target, -exclude or failed delete leaves the records of renames.tf out of step with the extensions.
  depends_on = [module.canary, terraform_data.size, terraform_data.roster]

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
