# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For ask.tf.
locals {
  is_on_or_unknown = can([index([false], local.is_turned_off), true][1])

  # As if -refresh-only or an import finds no record.
  times_are_unknown = can([index([], jsonencode(local.times)), true][1])
}

# For carry.tf.
locals {
  is_planning = can([index([], timestamp()), true][1])

  # If a caller's depends_on puts the reads off until the apply, every fact is false.
  is_put_off = { for name, _ in local.facts : name => can([index([], data.azurerm_client_config.fact[name].id), true][1]) }
}

# For doubt.tf.
locals {
  is_being_created = { for target, id in var.ids : target => can([index([], id), true][1]) }

  # An update may send nothing if it is for a new mark, for an unknown value, or for an import, which adds marks.
  salt_changes = can([index([], terraform_data.salt[0].output), true][1])

  secrets_are_unknown = can([index([], jsonencode(local.secret_digests)), true][1])
  never_arrived       = can([index([], terraform_data.settings_arrived[local.unfinished_labels[0]].id), true][1])
}

# For orders.tf.
locals {
  has_text = { for label, order in var.orders : label => nonsensitive(can([lower(order.text), true][1])) }
}

# For secrets.tf.
locals {
  # An import or -refresh-only finds only the records that are in the state.
  lacks_sent_record = {
    for label, _ in var.secrets : label => can([index([], try(terraform_data.secrets_sent[label].input, timestamp())), true][1])
  }

  # A plan did not finish if a later plan wrote its second record. An import has no time.
  arrival = {
    for time, later in local.arrived_at : time => {
      is_in_time = can([index([true], later == time), true][1])
      is_old     = can([index([false], later == plantimestamp() && later != time), true][1])
    }
  }
}

# For settings.tf.
locals {
  sent_changes    = { for label, _ in var.settings : label => can([index([], terraform_data.settings_sent[label].output), true][1]) }
  arrived_changes = { for label, _ in var.settings : label => can([index([], terraform_data.settings_arrived[label].output), true][1]) }
}
