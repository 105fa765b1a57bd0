# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For checks.tf.
locals {
  is_pinned   = [for ring in var.rings : can([lower(ring.extension_version), true][1])]
  has_release = can([coalesce(values(var.release)...), true][1])
  has_ring    = { for key, cluster in local.clusters : key => can([lower(cluster.ring), true][1]) }
  is_in_call = {
    for key, settings in local.held_settings :
    key => { for name, _ in settings : name => can([local.installs[key].settings[name], true][1]) }
  }

  # Only its report shows which keys a deployment removed, so until then each counts as removed.
  was_removed = {
    for key, settings in local.held_settings : key => {
      for name, _ in settings : name => can([index(
        [false],
        local.sends[key] ? contains(module.upgrade.kept_keys[key], name) : true,
      ), true][1])
    }
  }
}

# For guard.tf.
locals {
  names_namespace = { for field, namespace in local.namespaces : field => can([lower(namespace), true][1]) }
  is_undecided    = { for key, switch in local.switches : key => can([index([], switch), true][1]) }

  # Whether the key is new to the call.
  joins = { for key, _ in local.ring_of : key => can([index([], local.identity[key].id), true][1]) }
}

# For inputs.tf.
locals {
  has_own_secrets = { for key, _ in local.clusters : key => can([keys(local.own_secrets[key]), true][1]) }

  # "value != null" would be unknown for an unknown value, and so would the whole map.
  has_value = { for key, settings in local.merged_settings : key => { for name, value in settings : name => can([lower(value), true][1]) } }
}

# For main.tf.
locals {
  is_held = { for key, _ in local.ring_of : key => can([local.every_extension[key], true][1]) }

  # An ID is unknown only in an install.
  is_installing = { for key, extension in local.held : key => can([index([], extension.id), true][1]) }
}

# For renames.tf.
locals {
  # A record has no time if it is of an old state format, or if an import finds none.
  lacks_time       = { for key, time in local.recorded_times : key => can([index([], time), true][1]) }
  identity_changes = [for key, _ in local.ring_of : can([index([], local.identity[key].output), true][1])]

  # What this plan does to each record of size. One that does not exist is neither created nor changed.
  is_created        = { for name, count in local.counts : name => can([index([], terraform_data.size[count].id), true][1]) }
  is_changed        = { for name, count in local.counts : name => can([index([], terraform_data.size[count].output), true][1]) }
  roster_is_created = can([index([], terraform_data.roster.id), true][1])
  roster_is_changed = can([index([], terraform_data.roster.output), true][1])

  # An ID that is unknown at plan may be that of the cluster which leaves.
  roster_is_unknown = can([index([], terraform_data.roster.input), true][1])
}

# For resend.tf.
locals {
  # Each is also true if a map is unknown at plan.
  has_secrets = nonsensitive(can([concat(
    keys(var.configuration_protected_settings),
    flatten([for install in local.installs : keys(install.own_secrets)]),
  )[0], true][1]))

  has_settings = nonsensitive(can([flatten([for install in local.installs : keys(install.settings)])[0], true][1]))
  updating     = can([index([], data.azurerm_client_config.updating.id), true][1])
}

# For upgrade.tf.
locals {
  release_is_unknown = { for key, asked in local.asked_releases : key => nonsensitive(can([index([], asked), true][1])) }

  # Also if an import finds no record.
  was_never_upgraded = can([index([false], terraform_data.tracked.input), true][1])

  lacks_record = { for key, record in local.records : key => can([index([], record), true][1]) }

  # Whether the cluster's deployment runs in this plan.
  sends = { for key, _ in local.ring_of : key => can([module.upgrade.versions[key], true][1]) }
}
