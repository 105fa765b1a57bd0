# Chooses the policy that the instance should use. Azure cannot change a policy, so a schedule that the first policy does not
# fit gets a later one. Its name ends in a digest of the schedule, by which a plan knows it again, and in the plan's time, so
# that no policy is PUT twice.

locals {
  first_policy        = one(azurerm_data_protection_backup_policy_kubernetes_cluster.this)
  first_policy_exists = local.first_policy_is_new ? false : can(local.first_policy.id)
  first_policy_id     = local.first_policy_exists ? local.first_policy.id : "${local.vault_id}/backupPolicies/${local.policy_name}"

  # The call and the first policy as text, by input.
  asked_schedule = merge(module.schedule.asked, { "names.policy" = local.policy_name })
  first_schedule = local.first_policy_exists ? merge(module.schedule.held, { "names.policy" = local.first_policy.name }) : {}

  first_policy_lacks = nonsensitive([for input, held in local.first_schedule : input if lower(held) != lower(local.asked_schedule[input])])
  first_policy_fits  = !module.schedule.has_vault_tier && length(local.first_policy_lacks) == 0
}

locals {
  existing_policy_id = try("${local.vault_id}/backupPolicies/${basename(var.existing_policy.id)}", "")

  # A new instance is created with the first policy, or with the existing one.
  held_policy_id = local.has_instance ? local.held.backup_policy_id : local.has_schedule ? local.first_policy_id : local.existing_policy_id

  # State format: the digest, and the time after it. Azure's naming rules give a policy 75 characters.
  digest       = nonsensitive(substr(sha1(lower(jsonencode(local.asked_schedule))), 0, 8))
  later_prefix = nonsensitive("${local.vault_id}/backupPolicies/${substr(local.policy_name, 0, 51)}-${local.digest}-")
  is_on_later  = local.has_instance ? nonsensitive(length(regexall("-${local.digest}-\\d{14}$", local.held_policy_id)) > 0) : false

  makes_policy = local.has_schedule && !local.is_on_later && !local.first_policy_fits

  policy_id = (
    !local.backs_up ? null :
    !local.has_schedule ? local.existing_policy_id :
    local.is_on_later ? local.held_policy_id :
    local.makes_policy ? "${local.later_prefix}${formatdate("YYYYMMDDhhmmss", plantimestamp())}" : local.first_policy_id
  )
}
