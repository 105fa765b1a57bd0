# Dapr cannot change these settings once it is installed, yet the provider would plan an ordinary update. The guard
# refuses a plan that changes both them and the extension. If the extension has no change, Azure already holds them.

locals {
  # Microsoft names the first two groups. The scheduler's are in a volume claim template, which Kubernetes cannot change.
  fixed_keys = [
    for key in nonsensitive(keys(local.settings)) : key
    if can(regex("^(global\\.ha\\.|dapr_placement\\.|dapr_scheduler\\.cluster\\.storage(ClassName|Size)$)", key)) && can([lower(local.settings[key]), true][1])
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

resource "terraform_data" "guard" {
  input      = local.fixed_settings
  depends_on = [module.extension.id]
}

locals {
  # The plan leaves an ID unknown if it creates the resource, and a record's output if its input changes.
  # unmanaged_setting_keys is unknown whenever the extension has any change.
  plan = {
    for what, signal in {
      creates_one       = "${terraform_data.guard.id}${module.extension.id}"
      changes_record    = jsonencode(terraform_data.guard.output)
      changes_extension = join("", module.extension.unmanaged_setting_keys)
      hides_keys        = join("", local.fixed_keys)
    } : what => nonsensitive(can([index([], signal), true][1]))
  }

  refused = nonsensitive(var.prevent_replacement) && local.plan.changes_record && local.plan.changes_extension && !local.plan.creates_one
}

# Never created. An unknown count fails the plan, whereas an unknown condition would wait for the apply.
resource "terraform_data" "refusal" {
  count = local.refused ? 1 : 0

  lifecycle {
    precondition {
      condition = !local.refused
      error_message = local.plan.hides_keys ? (<<-EOT
        The keys of the settings are unknown until apply, so the guard cannot tell whether one that Azure cannot change is among them. modules/values has no keys at plan if any part of its YAML is unknown.
        Take the unknown value out of the YAML and merge() it in under its own key. Or first apply what it comes from, with -target.
        EOT
      ) : <<-EOT
        An installed Dapr cannot change global.ha.*, dapr_placement.* or the scheduler's storage class and size, and prevent_replacement is on. The plan above shows the old and new values, under terraform_data.guard.
        Undo the change. Or, to reinstall Dapr and lose what it holds, apply with -replace='<call>.module.extension.azurerm_kubernetes_cluster_extension.this'.
        If Dapr already runs with the new values, as after importing one without high availability, set prevent_replacement = false for this apply.
      EOT
    }
  }
}
