# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For checks.tf.
locals {
  is_in_call = { for key, _ in local.held_settings : key => can([local.settings[key], true][1]) }

  # Only its report shows which keys a deployment removed, so until then each counts as removed.
  was_removed = {
    for key, _ in local.held_settings :
    key => can([index([false], local.sends ? contains(module.upgrade[0].kept_keys.this, key) : true), true][1])
  }
}

# For guard.tf.
locals {
  names_namespace = { for field, namespace in local.namespaces : field => can([lower(namespace), true][1]) }
  is_unknown      = { for field, value in local.asked : field => can([index([], value), true][1]) }

  # The record identity is new, or a switch is unknown at plan. Either leaves the guard on.
  is_new_or_undecided = can([index([], "${var.prevent_replacement || var.adopting} ${terraform_data.identity.id}"), true][1])
}

# For inputs.tf.
locals {
  # "value != null" would be unknown for an unknown value, and so would the whole map.
  has_value = { for key, value in var.configuration_settings : key => can([lower(value), true][1]) }

  release_is_unknown = can([index([], local.release), true][1])
}

# For upgrade.tf.
locals {
  # Each is also true if the map is unknown at plan.
  has = {
    settings = nonsensitive(can([keys(local.settings)[0], true][1]))
    secrets  = nonsensitive(can([keys(var.configuration_protected_settings)[0], true][1]))
  }

  updating   = can([index([], data.azurerm_client_config.after_apply.id), true][1])
  installing = can([index([], azurerm_kubernetes_cluster_extension.this.id), true][1])

  # As if -refresh-only finds no record.
  record_is_unknown = can([index([], terraform_data.upgrade.input), true][1])

  # Whether the deployment runs in this plan.
  sends = can([module.upgrade[0].versions.this, true][1])
}
