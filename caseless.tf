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

  # Is this text unknown at plan? There are three cases.
  # - A reinstall is allowed and the record changes: yes, as any changing record's output is.
  # - A reinstall is forbidden: no. The record can be out of date, as after a failed
  #   install, so main.tf compares the call with Azure instead.
  # - The call's own values are unknown: yes, either way.
  unknown_if_reinstalling = jsonencode(var.prevent_replacement || local.must_exist ? local.caseless : terraform_data.caseless.output)
}

resource "terraform_data" "caseless" {
  input = local.caseless

  # So that undoing a failed upgrade is no change.
  depends_on = [module.upgrade]
}

# Any update of this record reinstalls the extension. Its input is null whenever
# the text above is known, so only a plan that leaves the text unknown updates it.
resource "terraform_data" "reinstall" {
  input = { "" = null }[substr(local.unknown_if_reinstalling, 0, 0)]

  # When the call was first applied, for module.rotation.
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

# A record that already exists can trigger in the first plan after 1.0.0.
moved {
  from = terraform_data.settings_sent
  to   = terraform_data.reinstall
}
