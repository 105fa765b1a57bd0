# The provider can change an instance only by deleting it, so a deployment asks Azure to do it in place, as the root module's upgrade does.

locals {
  update_is_unknown = local.policy_is_unknown || (local.has_instance && module.contents.is_unknown)

  compared = module.contents.compared
  moves = (
    local.policy_is_unknown ? false :
    local.has_instance ? nonsensitive(lower(local.held_policy_id) != lower(local.policy_id)) : local.makes_policy
  )
  differs = local.moves || length(local.compared.differ) > 0

  summary = merge(
    module.contents.summary,
    { policy = local.moves ? nonsensitive("${basename(local.held_policy_id)} to ${basename(local.policy_id)}") : "" },
  )
}

locals {
  # The states in which a PUT changes the contents and nothing else. In any other it could resume a backup that was stopped.
  running_states = ["ConfiguringProtection", "ConfiguringProtectionFailed", "ProtectionConfigured", "ProtectionError", "UpdatingProtection"]
  held_state     = try(coalesce(local.held.protection_state), "ProtectionConfigured") # azurerm has this attribute from 4.54
  is_stopped     = "The backup instance is not running, and changing its contents or its policy could resume it. Nothing was sent. Resume it in the vault first, or undo the change."

  update_refusal = (
    local.update_is_unknown ? "contents, schedule, names.policy or existing_policy is unknown until apply, so the plan cannot tell whether to change the backup instance. For a policy that this apply creates, write existing_policy.id as \"<the vault's ID>/backupPolicies/$${<that resource>.name}\". Otherwise apply what the value comes from first, in a change of its own." :
    !local.differs ? "" :
    nonsensitive(var.adopting) ? local.not_adopted :
    !local.may_deploy ? local.needs_deployment :
    contains(local.running_states, nonsensitive(local.held_state)) ? "" : local.is_stopped
  )

  may_deploy = nonsensitive(var.deployments_enabled)

  needs_deployment = join("\n", compact([
    "This call takes a deployment to change the backup instance, and deployments_enabled is false. Revert the edit, or take these steps and plan again.",
    length(local.compared.differ) == 0 ? "" : "For ${join(", ", local.compared.differ)}: give the instance the call's contents, with az dataprotection backup-instance update --aks-backup-configuration.",
    !local.makes_policy ? "" : "For this schedule or the vault tier, the module has no way without a deployment. Create the policy yourself, and give it as existing_policy.",
    !(local.moves && local.has_instance) ? "" : "For the policy: move the instance to it, with az dataprotection backup-instance update-policy.",
  ]))

  # For each input that differs, what Azure holds and what the call asks.
  differences = merge(
    { for field in local.compared.differ : field => [join(", ", local.compared.was[field]), join(", ", local.compared.now[field])] },
    {
      for input in local.makes_policy ? local.first_policy_lacks : [] : input => [local.first_schedule[input], local.asked_schedule[input]]
    },
    {
      for input in local.moves && !local.makes_policy ? ["the policy"] : [] :
      input => [basename(local.held_policy_id), basename(local.policy_id)]
    },
  )

  is_hidden = {
    for input, values in local.differences :
    input => issensitive(join("", values)) || (module.contents.is_sensitive && contains(local.compared.differ, input))
  }

  would_adopt = "The backup instance would be changed, and adopting is on. Give the call Azure's values for this apply."
  not_adopted = nonsensitive(join("\n  ", concat([local.would_adopt], [
    for input, values in local.differences : "${input}: ${local.is_hidden[input] ? "(sensitive)" : "Azure has \"${values[0]}\", the call has \"${values[1]}\""}"
  ])))
}

# What a reviewer and a policy read, flat so that a change is one line. Nothing depends on it.
resource "terraform_data" "asked" {
  count = local.backs_up ? 1 : 0

  triggers_replace = merge(
    { for field, value in local.contents : "contents.${field}" => value },
    { for field, value in local.schedule : "schedule.${field}" => value if local.has_schedule },
    { "names.policy" = try(var.names.policy, null), existing_policy = try(var.existing_policy.id, null) },
  )
}

locals {
  # State format. A digest of what the instance holds and of what the call asks: of the policy with the contents, and of the policy alone.
  digests = {
    for side, values in { was = [local.held_policy_id, local.compared.was], now = [local.policy_id, local.compared.now] } : side => [
      for contents in [values[1], {}] : nonsensitive(substr(
        sha1(jsonencode(merge(contents, { policy = [lower(coalesce(values[0], "none"))] }))), 0, 8,
      ))
    ]
  }

  # A new instance starts on the first policy, whose ID is unknown while the vault or the cluster is. So that policy is named by a word.
  starts_on_first = (
    local.has_instance
    ? local.has_schedule && nonsensitive(lower(local.held_policy_id) == lower(local.first_policy_id))
    : true
  )
  policy_left  = local.starts_on_first ? "first" : local.digests.was[1]
  policy_asked = local.has_schedule && !local.makes_policy && !local.is_on_later ? "first" : local.digests.now[1]

  from = (
    length(local.compared.differ) == 0 ? " from ${local.policy_left}" :
    module.contents.is_sensitive ? "" : " from ${local.digests.was[0]}"
  )
}

# The time of the last plan that had to change the instance, and what that plan left. Or the time of the plan that created it.
resource "terraform_data" "update" {
  count = local.backs_up ? 1 : 0

  input = "${plantimestamp()}${local.differs ? local.from : " created"}"

  # The end is always "", but unknown, which replaces the record, in a plan that changes or creates the instance.
  triggers_replace = "${local.may_deploy ? "" : "off"}${substr(local.differs ? timestamp() : local.instance_id, 0, 0)}"

  # The extension's ID waits for its upgrade.
  depends_on = [
    module.extension.id,
    module.guard,
    azurerm_data_protection_backup_policy_kubernetes_cluster.this,
    azurerm_data_protection_backup_instance_kubernetes_cluster.this,
  ]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  record = split(" ", local.record_is_unknown ? "" : join("", compact(terraform_data.update[*].input)))

  # A change that never reached Azure has been reverted, so there is nothing to send.
  is_reverted = (
    length(local.record) != 3 || local.differs || local.update_is_unknown ? false :
    contains(concat(local.digests.now, [local.policy_asked]), local.record[2])
  )
  sends = local.record[0] != "" && !contains(local.record, "created") && !local.is_reverted
}

module "deployment" {
  source = "../internal/deployment"

  kind       = "backup_instance"
  located_by = [module.extension.cluster_id]

  parameters = {
    this = jsonencode(merge(
      { for name, value in local.parameters : name => { value = value } },
      { for name in ["prerequisite"] : name => { value = module.schedule.for_arm } if local.makes_policy },
    ))
  }

  targets = {
    for label in local.sends ? ["this"] : [] : label => {
      id       = "${local.vault_id}/backupInstances/${local.instance_name}"
      record   = local.record[0]
      title    = "${module.extension.cluster_name} backup"
      location = try(var.upgrade.location, null)
      report   = "createObject('state', ${local.in_azure}.currentProtectionState)"

      prerequisite = local.makes_policy ? { type = "Microsoft.DataProtection/backupVaults/backupPolicies", id = local.policy_id } : null

      members = {
        properties = "if(contains(parameters('running'), ${local.in_azure}.currentProtectionState), ${local.updated}, fail('${local.is_stopped}'))"
        tags       = "coalesce(tryGet(reference(parameters('id'), '${local.api_version}', 'Full'), 'tags'), createObject())"
      }
      parameter_types = { leftOut = "array", running = "array", policy = "secureString", contents = "secureObject" }

      # Azure takes tags of 256 characters, and 24,576 bytes in all at two bytes a character.
      tags = merge([
        for name, text in local.summary : {
          for i, part in regexall(".{1,256}", text) : "${name}${i == 0 ? "" : " ${i + 1}"}" => part if i < 20
        }
      ]...)
    }
  }
}
