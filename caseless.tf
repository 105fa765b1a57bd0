# Azure compares the cluster ID, the type and the train without regard to letter
# case, and the provider does not. So the extension ignores changes to the three,
# and these records reinstall it when one changes by more than case.

locals {
  # State format: another field or spelling would reinstall every unguarded extension.
  caseless = {
    cluster_id     = nonsensitive(lower(var.cluster_id))
    extension_type = nonsensitive(lower(var.extension_type))
    release_train  = nonsensitive(lower(local.train))
  }

  # Null, except in a plan that must reinstall: there it is unknown, which Terraform counts as a change.
  # substr() cuts a known text to "", which looks up null, and leaves an unknown text unknown.
  # 1. A reinstall is allowed: unknown if the record below changes, because its output then is.
  # 2. A reinstall is forbidden: null. The record can be out of date, as after a failed install,
  #    so main.tf compares the call with Azure instead.
  # 3. The call's type, train or cluster is unknown: unknown, whether a reinstall is allowed or not.
  reinstall_signal = { "" = null }[substr(jsonencode(var.prevent_replacement || local.must_exist ? local.caseless : terraform_data.caseless.output), 0, 0)]
}

resource "terraform_data" "caseless" {
  input = local.caseless

  # A failed upgrade must leave the old train here, or undoing the call would count as a change.
  depends_on = [module.upgrade]
}

# Any update of this record makes Terraform reinstall the extension.
resource "terraform_data" "reinstall" {
  input = local.reinstall_signal

  # When the call was first applied, for module.rotation.
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

# Only a record that already exists can trigger a reinstall, so state from 1.0.0 gives one up for this.
moved {
  from = terraform_data.settings_sent
  to   = terraform_data.reinstall
}
