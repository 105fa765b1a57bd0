# Dapr cannot change these settings once it is installed, yet the provider would plan an ordinary update, and a plan cannot
# read Azure's values. So two records follow the call, and the guard refuses a plan that changes both a record and the
# extension. If the extension has no change, Azure already holds the new values.

locals {
  # Microsoft names the first two groups. The scheduler's are in a volume claim template, which Kubernetes cannot change.
  fixed_keys = [
    for key in nonsensitive(keys(local.settings)) : key
    if can(regex("^(global\\.ha\\.|dapr_placement\\.|dapr_scheduler\\.cluster\\.storage(ClassName|Size)$)", key)) && local.has_value[key]
  ]

  # State format. A plan prints these, so a value that the caller marked sensitive is kept as a digest.
  fixed_settings = {
    for key in local.fixed_keys : key => nonsensitive(
      nonsensitive(issensitive(try(var.configuration_settings[key], var.high_availability_enabled)))
      ? "(sensitive ${substr(sha256(local.settings[key]), 0, 8)})"
      : lower(local.settings[key])
    )
  }
}

# Written before the extension, so it outlasts a destroy that Azure refuses.
resource "terraform_data" "identity" {
  input = nonsensitive(sha1(jsonencode(local.fixed_settings)))
}

# Written after the extension, so an import finds none.
resource "terraform_data" "guard" {
  input      = local.fixed_settings
  depends_on = [module.extension.id]
}

locals {
  updates_under_guard = local.plan.changes_extension && !local.plan.installs ? nonsensitive(var.prevent_replacement || var.adopting) : false
  changes_fixed       = local.plan.creates_guard ? local.plan.changes_identity && !local.plan.creates_identity : local.plan.changes_guard

  # With no record and no word from the caller, the default could turn high availability on for good.
  states_availability = nonsensitive(anytrue([
    local.names_availability,
    contains(keys(var.configuration_settings), "global.ha.enabled"),
    contains(keys(var.configuration_protected_settings), "global.ha.enabled"),
  ]))

  # OpenTofu's mock_provider makes up an ID at plan, so its install would pass for an import.
  takes_over = local.plan.creates_guard && !local.plan.installs ? startswith(module.extension.id, "/") : false

  refusal = (
    !local.updates_under_guard ? "none" :
    local.plan.hides_keys ? "hidden" :
    local.changes_fixed ? "changed" :
    local.takes_over && !local.states_availability ? "unstated" : "none"
  )
}

module "guard" {
  source = "../internal/guard"

  refusals = [{
    none = ""

    hidden = <<-EOT
      The keys of the settings are unknown until apply, so the guard cannot tell whether one that Azure cannot change is among them. modules/values has no keys at plan if any part of its YAML is unknown.
      Take the unknown value out of the YAML and merge() it in under its own key. Or first apply what it comes from, with -target.
    EOT

    changed = <<-EOT
      An installed Dapr cannot change global.ha.*, dapr_placement.* or the scheduler's storage class and size, and the guard is on. The plan above shows the values, under terraform_data.guard.
      Undo the change. Or, to reinstall Dapr and lose what it holds, apply with -replace='<call>.module.extension.azurerm_kubernetes_cluster_extension.this'.
      If Dapr already runs with the new values, set prevent_replacement = false for one apply, without adopting.
    EOT

    unstated = <<-EOT
      This plan takes over a Dapr that is already installed, and cannot read whether it has high availability. The default would turn that on, and Azure cannot turn it off again.
      Set high_availability_enabled to what Dapr runs with. The plan above shows a change of global.ha.enabled if Azure has "false".
    EOT
  }[local.refusal]]
}
