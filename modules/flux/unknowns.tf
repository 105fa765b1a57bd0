# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For guard.tf.
locals {
  # A switch that is unknown at plan leaves the guard on.
  switch_is_unknown = can([index([], var.prevent_replacement || var.adopting), true][1])

  is_new = { for name, _ in local.configurations : name => can([index([], terraform_data.identity[name].id), true][1]) }
}

# For inputs.tf.
locals {
  may_have_identity = nonsensitive(can([index([false], local.identities_are_off), true][1]))

  # Which fields an entry of credentials has is not a secret. An unknown value counts.
  is_entry = { for name, c in nonsensitive(var.credentials) : name => can([keys(c), true][1]) }

  has_field = {
    for name, c in nonsensitive(var.credentials) :
    name => { for field, value in nonsensitive(c) : field => can([coalesce(value), true][1]) } if local.is_entry[name]
  }
  is_given                = { for name, fields in local.fields : name => can([fields[0], true][1]) }
  credentials_are_unknown = can([index([], length(local.given)), true][1])
}

# For resend.tf.
locals {
  # -refresh-only finds only those in the state.
  is_held = { for name, _ in local.configurations : name => can([azurerm_kubernetes_flux_configuration.this[name].id, true][1]) }

  has_credentials = { for name, _ in local.configurations : name => nonsensitive(can([local.credentials[name], true][1])) }
  updating        = can([index([], data.azurerm_client_config.updating[0].id), true][1])
}
