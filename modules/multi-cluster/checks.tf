# Finds what is wrong with the call, before the apply and after it.

locals {
  unknown_rings = nonsensitive(setunion(
    setsubtract(compact([for cluster in local.clusters : cluster.ring]), keys(var.rings)),
    setsubtract(setunion(var.reinstall_approved_rings, keys(var.upgrades)), concat(keys(var.rings), ["default"])),
  ))

  protected_keys = {
    for key, _ in local.clusters : key => concat(
      nonsensitive(keys(var.configuration_protected_settings)),
      keys(local.installs[key].own_secrets),
    )
  }

  # If every ring is pinned and release is empty, a cluster in no ring has probably lost its ring.
  in_no_ring = (
    nonsensitive(length(var.rings) > 0 && alltrue(local.is_pinned) && !local.has_release)
    ? [for key, has_ring in local.has_ring : key if !has_ring]
    : []
  )

  unpinned_cluster = length(local.in_no_ring) == 0 ? [] : [{
    rule    = "unpinned_cluster"
    message = "Every ring is pinned, but these clusters are in none, and upgrade by themselves: ${join(", ", local.in_no_ring)}. Give them a ring, or write release = { release_train = \"Stable\" }."
  }]
}

module "inputs" {
  source = "../internal/inputs"

  # All the entries as one, so that a fleet pays for a field once.
  objects = [
    for typed in slice(values(local.clusters), 0, min(1, length(local.clusters))) :
    { at = "clusters[*].", given = merge(values(var.clusters)...), fields = keys(typed) }
  ]
  texts = []
}

module "catalog" {
  source = "../catalog"

  name             = var.name
  extension_type   = var.extension_type
  namespaces       = local.namespaces
  marketplace_plan = var.plan != null
  release_trains   = [for install in local.installs : install.pin == null ? install.train : null]
  settings         = { for key, install in local.installs : key => install.settings }
  protected_keys   = { for key, names in local.protected_keys : key => names if length(names) > 0 }
  ignore           = try(var.checks.ignore, null)
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = keys(local.clusters)
  checks   = var.checks
  findings = concat(module.inputs.findings, module.catalog.findings, local.unpinned_cluster)
}

# The rest is known only once an apply has sent something.

locals {
  held_settings = { for key, extension in local.held : key => nonsensitive(coalesce(extension.configuration_settings, {})) }

  # Public keys that Azure holds and the call does not.
  kept = {
    for key, settings in local.held_settings : key => {
      for name, value in settings : name => value if !local.is_in_call[key][name] && !local.was_removed[key][name]
    }
  }
}

module "report_after_apply" {
  source = "../internal/report"

  name     = var.name
  clusters = keys(local.clusters)
  checks   = var.checks

  kept = {
    for key, kept in local.kept : key => {
      keys      = keys(kept)
      inert     = concat(try(module.catalog.inert_keys[key], []), [for name, value in kept : name if nonsensitive(value == "moved")])
      protected = local.protected_keys[key]
    } if length(kept) > 0
  }
}

resource "terraform_data" "after_apply" {
  lifecycle {
    precondition {
      condition     = module.report_after_apply.verdict.passed
      error_message = module.report_after_apply.verdict.message
    }
  }
}
