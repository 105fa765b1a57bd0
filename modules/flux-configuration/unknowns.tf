# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For credentials.tf.
locals {
  in_vault = {
    httpsKey            = nonsensitive(can([local.vault.https_key.name, true][1]))
    sshPrivateKey       = nonsensitive(can([local.vault.ssh_private_key.name, true][1]))
    githubAppPrivateKey = nonsensitive(can([local.vault.github_app.app_id, true][1]))
  }
}

# For deployment.tf.
locals {
  # As if -refresh-only finds no record.
  record_is_unknown = can([index([], terraform_data.contents.input), true][1])
}

# For guard.tf.
locals {
  # The record identity is new, or a switch is unknown at plan. Either leaves the guard on.
  is_new_or_undecided = can([index([], "${var.prevent_replacement || var.adopting} ${terraform_data.identity.id}"), true][1])
}

# For inputs.tf.
locals {
  name_is_unknown = can([index([], var.name), true][1])
}
