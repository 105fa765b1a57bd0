# The ARM expressions and the parameters of the deployment in update.tf.

locals {
  api_version = yamldecode(file("${path.module}/../internal/kinds.yaml")).backup_instance.api_version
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
    leftOut = [
      "currentProtectionState", "protectionErrorDetails", "protectionStatus", "provisioningState",
      "resourceProperties", "dataSourceInfo", "dataSourceSetInfo", "policyInfo",
    ]
    running  = local.running_states
    policy   = local.policy_id
    contents = module.contents.for_arm
  }
}
