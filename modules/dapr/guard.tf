# Azure cannot change these settings on an installed Dapr, yet the provider would
# plan an ordinary update. The guard refuses a plan that changes both them and the
# extension. If the extension has no change, Azure already holds the new values.

locals {
  fixed_keys = [
    for key in nonsensitive(keys(local.settings)) : key
    if(startswith(key, "global.ha.") || startswith(key, "dapr_placement.")) && can([lower(local.settings[key]), true][1])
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
  count = var.prevent_replacement ? 1 : 0

  input      = local.fixed_settings
  depends_on = [module.extension.id]
}

locals {
  # Unknown at plan whenever the extension has any change, because the root can tell which keys
  # Azure kept only after the apply. Its other outputs stay known through an update.
  extension_change_signal = join("", module.extension.unmanaged_setting_keys)
}

module "unknown" {
  source = "../internal/unknown"

  record_inputs = [for record in terraform_data.guard : jsonencode(record.input)]
  values = {
    creates  = { record = one(terraform_data.guard[*].id), extension = module.extension.id }
    changes  = { record = jsonencode(terraform_data.guard[*].output), extension = local.extension_change_signal }
    settings = { keys = join("", local.fixed_keys) }
  }
}

locals {
  plan    = module.unknown.is
  refused = local.plan.changes.record && local.plan.changes.extension && !local.plan.creates.record && !local.plan.creates.extension
}

# Never created, like the one in internal/guard.
resource "terraform_data" "refusal" {
  count = local.refused ? 1 : 0

  lifecycle {
    precondition {
      condition = !local.refused
      error_message = local.plan.settings.keys ? (<<-EOT
        The keys of the settings are unknown until apply, so the guard cannot tell whether one that Azure cannot change is among them. modules/values has no keys at plan if any part of its YAML is unknown.
        Take the unknown value out of the YAML and merge() it in under its own key. Or first apply what it comes from, with -target.
        EOT
      ) : <<-EOT
        Azure cannot change global.ha.* or dapr_placement.* on an installed Dapr, and prevent_replacement is on. The plan above shows the old and new values, under terraform_data.guard.
        If Dapr already runs with the new values, as after importing one without high availability, apply once with -replace='<this call's address>.terraform_data.guard[0]'. That resets the record and deletes nothing in Azure.
        Otherwise undo the change, or read "Fixed settings" in this module's README.
      EOT
    }
  }
}
