# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For guard.tf.
locals {
  has_value          = { for key in nonsensitive(keys(local.settings)) : key => can([lower(local.settings[key]), true][1]) }
  names_availability = can([coalesce(var.high_availability_enabled), true][1])

  # Each signal is unknown in a plan that does what its name says.
  plan = {
    for what, signal in {
      installs          = module.extension.id
      changes_extension = join("", module.extension.unmanaged_setting_keys)
      creates_guard     = terraform_data.guard.id
      changes_guard     = jsonencode(terraform_data.guard.output)
      creates_identity  = terraform_data.identity.id
      changes_identity  = terraform_data.identity.output
      hides_keys        = join("", local.fixed_keys)
    } : what => nonsensitive(can([index([], signal), true][1]))
  }
}

# For main.tf.
locals {
  has_certificate = { for key, field in local.certificate_keys : key => nonsensitive(can([lower(var.certificates[field]), true][1])) }
  is_public       = { for key, _ in local.certificate_keys : key => nonsensitive(can([lower(var.configuration_settings[key]), true][1])) }
}
