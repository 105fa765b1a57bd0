# The provider can change an instance only by deleting it, so a deployment asks Azure to do it in place, as the root module's upgrade does.

locals {
  # The states in which a PUT changes the contents and nothing else. In any other it could resume a backup that was stopped.
  running_states = ["ConfiguringProtection", "ConfiguringProtectionFailed", "ProtectionConfigured", "ProtectionError", "UpdatingProtection"]
  held_state     = try(coalesce(local.held.protection_state), "ProtectionConfigured") # azurerm has this attribute from 4.54
  is_stopped     = "The backup instance is not running, and changing its contents or its policy could resume it. Nothing was sent. Resume it in the vault first, or undo the change."

  update_refusal = (
    local.update_is_unknown ? "contents or existing_policy is unknown until apply, so the plan cannot tell whether to change the backup instance. First apply what it comes from, with -target." :
    !local.differs ? "" :
    nonsensitive(var.adopting) ? local.not_adopted :
    contains(local.running_states, nonsensitive(local.held_state)) ? "" : local.is_stopped
  )

  not_adopted = join("\n  ", concat(["The backup instance would be changed, and adopting is on. Give the call Azure's values for this apply."], [
    for field in local.changed_fields :
    "${field}: ${local.is_sensitive ? "(sensitive)" : "Azure has \"${join(", ", local.was[field])}\", the call has \"${join(", ", local.now[field])}\""}"
  ]))
}

# The time of the last plan that had to change the instance, and a digest of what it held, or null if none has since it was created.
resource "terraform_data" "update" {
  count = local.backs_up ? 1 : 0

  input = !local.differs ? null : local.is_sensitive ? plantimestamp() : "${plantimestamp()} from ${substr(sha1(jsonencode(local.was)), 0, 8)}"

  # Always "", but unknown, which replaces the record, in a plan that changes or creates the instance.
  triggers_replace = substr(local.differs ? timestamp() : local.instance_id, 0, 0)

  # The extension's ID waits for its upgrade.
  depends_on = [module.extension.id, module.guard, azurerm_data_protection_backup_policy_kubernetes_cluster.this]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  api_version = "2025-07-01"
  in_azure    = "reference(parameters('id'), '${local.api_version}')"

  # The template starts from what Azure holds, and leaves out what the Azure CLI leaves out: the status, and what is empty.
  tidy = {
    for part, object in {
      instance   = local.in_azure
      source     = "${local.in_azure}.dataSourceInfo"
      source_set = "${local.in_azure}.dataSourceSetInfo"
      parameters = "${local.in_azure}.policyInfo.policyParameters"
      contents   = "coalesce(first(coalesce(tryGet(${local.in_azure}.policyInfo.policyParameters, 'backupDatasourceParametersList'), createArray())), createObject())"
    } : part => "toObject(filter(items(${object}), lambda('item', not(${local.is_left_out}))), lambda('item', lambdaVariables('item').key), lambda('item', lambdaVariables('item').value))"
  }
  is_left_out = "or(contains(parameters('leftOut'), lambdaVariables('item').key), equals(lambdaVariables('item').value, null()))"

  # ARM's union() merges objects and replaces lists.
  policy_parameters = "union(${local.tidy.parameters}, createObject('backupDatasourceParametersList', createArray(union(${local.tidy.contents}, parameters('contents')))))"
  policy_info       = "createObject('policyId', parameters('policy'), 'policyParameters', ${local.policy_parameters})"
  updated           = "union(${local.tidy.instance}, createObject('dataSourceInfo', ${local.tidy.source}, 'dataSourceSetInfo', ${local.tidy.source_set}, 'policyInfo', ${local.policy_info}))"

  parameters = {
    leftOut = ["currentProtectionState", "protectionErrorDetails", "protectionStatus", "provisioningState", "resourceProperties", "dataSourceInfo", "dataSourceSetInfo", "policyInfo"]
    running = local.running_states
    policy  = local.asked_policy

    contents = {
      objectType                   = "KubernetesClusterBackupDatasourceParameters"
      snapshotVolumes              = local.contents.volume_snapshots_enabled
      includeClusterScopeResources = local.contents.cluster_scoped_resources_enabled
      includedNamespaces           = local.contents.included_namespaces
      excludedNamespaces           = local.contents.excluded_namespaces
      includedResourceTypes        = local.contents.included_resource_types
      excludedResourceTypes        = local.contents.excluded_resource_types
      labelSelectors               = local.contents.label_selectors
    }
  }

  # None, if -refresh-only or an import finds no record.
  update_records = can([index([], jsonencode(terraform_data.update[*].input)), true][1]) ? [] : compact(terraform_data.update[*].input)
}

module "deployment" {
  source = "../internal/deployment"

  kind       = { type = "Microsoft.DataProtection/backupVaults/backupInstances", api_version = local.api_version }
  located_by = [module.extension.cluster_id]
  parameters = { this = jsonencode({ for name, value in local.parameters : name => { value = value } }) }

  targets = {
    for record in local.update_records : "this" => {
      id       = "${local.vault_id}/backupInstances/${local.instance_name}"
      record   = record
      asked    = substr(sha1(jsonencode(local.now)), 0, 8)
      title    = "${module.extension.cluster_name} backup"
      location = try(var.upgrade.location, null)
      report   = "createObject('state', ${local.in_azure}.currentProtectionState)"

      members = {
        properties = "if(contains(parameters('running'), ${local.in_azure}.currentProtectionState), ${local.updated}, fail('${local.is_stopped}'))"
        tags       = "coalesce(tryGet(reference(parameters('id'), '${local.api_version}', 'Full'), 'tags'), createObject())"
      }
      parameter_types = { leftOut = "array", running = "array", policy = "secureString", contents = "secureObject" }

      # Azure takes tags of 256 characters, and 24,576 bytes in all at two bytes a character.
      tags = merge([
        for name, text in local.summary : { for i, part in regexall(".{1,256}", text) : "${name}${i == 0 ? "" : " ${i + 1}"}" => part if i < 20 }
      ]...)
    }
  }
}
