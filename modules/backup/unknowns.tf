# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For access.tf.
locals {
  # Azure refuses a second copy of a role. An ID that is unknown at plan is taken to differ.
  source_is_another = can([index(
    [false],
    lower(coalesce(local.source_id, "source")) == lower(coalesce(local.snapshots_id, "own")),
  ), true][1])
}

# For checks.tf.
locals {
  # The instance's state shows what a deployment did only after a refresh.
  deploys = can([module.deployment.reports.this, true][1])

  # These are unknown in a plan that changes a role, the extension or the instance, which is then judged after its apply.
  may_be_the_repair = can([index(
    [],
    "${time_sleep.roles.id}${join("", module.extension.unmanaged_setting_keys, terraform_data.update[*].id)}",
  ), true][1])
}

# For container.tf.
locals {
  # An ID is unknown while the plan creates its resource, and an output while the plan changes its record.
  is_pending = {
    for what, signal in {
      container       = local.container
      record          = terraform_data.container.id
      identity        = terraform_data.container_identity.id
      identity_output = terraform_data.container_identity.output
      extension       = module.extension.id
      instance        = local.backs_up ? local.instance_id : timestamp()
    } : what => can([index([], signal), true][1])
  }
}

# For inputs.tf.
locals {
  # "id != null" would be unknown for an unknown ID.
  has_group = { for whose, id in local.given_groups : whose => can([lower(id), true][1]) }
}

# For instance.tf.
locals {
  instance_is_new = can([index([], local.instance_id), true][1])
}

# For main.tf.
locals {
  names_tenant = nonsensitive(can([coalesce(var.vault.tenant_id), true][1]))
}

# For policy_choice.tf.
locals {
  first_policy_is_new = can([index([], local.first_policy.id), true][1])
}

# For records.tf.
locals {
  # A switch that is unknown at plan leaves the guard on.
  switch_is_unknown = can([index([], "${var.prevent_replacement} ${var.adopting}"), true][1])

  is_new_identity = { for what, _ in local.identities : what => can([index([], terraform_data.identity[what].id), true][1]) }

  names_policy = nonsensitive(can([coalesce(var.names.policy), true][1]))
}

# For update.tf.
locals {
  policy_is_unknown = can([index([], local.has_instance ? jsonencode(local.policy_id) : jsonencode(local.makes_policy)), true][1])

  # As if -refresh-only or an import finds no record.
  record_is_unknown = can([index([], jsonencode(terraform_data.update[*].input)), true][1])
}
