# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For main.tf.
locals {
  is_public = { for key, _ in local.tls_keys : key => nonsensitive(can([lower(var.configuration_settings[key]), true][1])) }
}
