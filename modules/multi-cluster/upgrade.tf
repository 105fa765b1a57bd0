# As in the root module, with a record for each cluster, so that one cluster's upgrade never hides another's failure.

locals {
  upgrades = {
    for ring in nonsensitive(keys(var.upgrades)) :
    ring => merge({ location = null, release_train = null, resend = null }, var.upgrades[ring]) if nonsensitive(var.upgrades[ring] != null)
  }

  # A release is a pin or a train.
  held_releases  = { for key, extension in local.installed : key => lower(coalesce(extension.version, extension.release_train, "Stable")) }
  asked_releases = { for key, _ in local.installed : key => lower(coalesce(local.installs[key].pin, local.installs[key].train)) }

  release_unknown = [for key, is_unknown in local.release_is_unknown : key if is_unknown]
  behind = {
    for key, asked in local.asked_releases : key => true
    if(local.release_is_unknown[key] ? false : nonsensitive(asked != local.held_releases[key]))
  }

  deploys   = nonsensitive(var.deployments_enabled)
  upgrading = local.deploys ? merge(local.behind, module.resend.resends) : {}

  # A record for each cluster that waits for all the extensions makes a large first plan take minutes.
  large = length(local.clusters) > 50
}

# A small call has an upgrade record for each cluster from the start. A large one gets them with its first upgrade, and this
# record remembers that: its input is fixed when it is created, and a plan that upgrades a large call creates it anew.
# It is not ../internal/once, because an operator's -replace must be able to reset it.
resource "terraform_data" "tracked" {
  input            = !local.large || length(local.upgrading) > 0
  triggers_replace = substr(local.large && length(local.upgrading) > 0 ? timestamp() : "", 0, 0)

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  tracked = {
    for key, extension in local.held : key => {
      id        = extension.id
      upgrading = can(local.upgrading[key])
      how       = try(module.resend.resends[key], false) ? " for its secrets" : ""
      from = (
        can(local.behind[key]) && !issensitive(local.installs[key].pin) && !issensitive(local.installs[key].train)
        ? nonsensitive(" from ${local.held_releases[key]} to ${local.asked_releases[key]}")
        : ""
      )
    }
    if !local.large || !local.was_never_upgraded
  }
}

# For each cluster, the time of the last plan that had to send the call, and its change of release.
resource "terraform_data" "upgrade" {
  for_each = local.tracked

  input            = each.value.upgrading ? "${plantimestamp()}${each.value.from}${each.value.how}" : null
  triggers_replace = "${local.deploys ? "" : "off"}${substr(each.value.upgrading ? timestamp() : each.value.id, 0, 0)}"

  depends_on = [module.guard]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # Null if the cluster has had no upgrade, and unknown if -refresh-only finds no record.
  records = { for key, _ in local.tracked : key => try(terraform_data.upgrade[key].input, null) }
  since   = { for key, record in local.records : key => record if(local.lacks_record[key] ? false : record != null) }

  location = try(compact([for upgrade in local.upgrades : upgrade.location])[0], null)
}

module "upgrade" {
  source = "../internal/upgrade"

  adopting           = var.adopting
  timeout            = try(var.timeouts.update, null)
  after_update       = data.azurerm_client_config.updating.id
  ignore             = try(var.checks.ignore, null)
  cluster_ids        = [for key, extension in local.held : extension.cluster_id if length(local.since) > 0]
  protected_settings = { for key, _ in local.since : key => merge(var.configuration_protected_settings, local.installs[key].own_secrets) }

  extensions = {
    for key, since in local.since : key => {
      held       = local.held[key]
      record     = since
      ordered_at = try(module.resend.ordered_at[key], "")
      pin        = local.installs[key].pin
      train      = local.installs[key].pin == null ? local.installs[key].train : try(local.upgrades[local.ring_of[key]].release_train, null)
      location   = try(coalesce(local.upgrades[local.ring_of[key]].location), local.location)
      settings   = local.installs[key].settings
    }
  }
}

module "no_deployments" {
  source = "../internal/no-deployments"
  count  = local.deploys ? 0 : 1

  name       = var.name
  clusters   = keys(local.clusters)
  checks     = var.checks
  behind     = [for key, _ in local.behind : { held = local.held[key], pin = local.installs[key].pin, train = local.installs[key].train }]
  has_resend = length(module.resend.ordered_at) > 0
  unsent     = module.resend.unrepaired
}

check "history" {
  assert {
    condition     = length(local.since) <= 500
    error_message = "This call keeps ${length(local.since)} deployments. Azure deletes a subscription's oldest past 700, and the next apply would send those again. After a green apply, drop them with: terraform apply -replace='<call>.terraform_data.tracked'"
  }
}
