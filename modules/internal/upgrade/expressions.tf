# A PUT may wipe what it leaves out, and only Azure knows what the extension holds at that moment. So the template reads it.

locals {
  api_version = "2024-11-01"
  held        = "reference(parameters('id'), '${local.api_version}')"

  held_secrets  = "coalesce(tryGet(${local.held}, 'configurationProtectedSettings'), createObject())"
  held_settings = "coalesce(tryGet(${local.held}, 'configurationSettings'), createObject())"
  call_secrets  = "parameters('properties').configurationProtectedSettings"
  call_settings = "parameters('properties').configurationSettings"

  # The public settings that the call leaves to others: those in checks.ignore, or all if that has the rule.
  ignored          = toset(nonsensitive(compact(var.ignore)))
  ignored_items    = "filter(items(${local.held_settings}), lambda('item', contains(parameters('ignored'), lambdaVariables('item').key)))"
  foreign_settings = contains(local.ignored, "unmanaged_setting") ? local.held_settings : "toObject(${local.ignored_items}, lambda('item', lambdaVariables('item').key), lambda('item', lambdaVariables('item').value))"

  sent = length(local.ignored) == 0 ? "parameters('properties')" : "union(parameters('properties'), createObject('configurationSettings', union(${local.foreign_settings}, ${local.call_settings})))"

  sent_unless_it_wipes = "if(equals(length(union(${local.held_secrets}, ${local.call_secrets})), length(${local.call_secrets})), ${local.sent}, fail('${local.would_wipe}'))"
  would_wipe = join(" ", [
    "Azure holds protected settings that the call lacks, and this upgrade could wipe them. Nothing was sent.",
    "Put all that the extension needs in configuration_protected_settings, and apply again.",
    "To give the upgrade up, revert it and apply once with -replace on the record terraform_data.upgrade of this call.",
  ])

  # Only the keys that the PUT left behind, since a plan prints the report when it drops the deployment.
  left_behind = "filter(objectKeys(${local.held_settings}), lambda('key', not(contains(${local.call_settings}, lambdaVariables('key')))))"
  report      = "createObject('version', tryGet(${local.held}, 'currentVersion'), 'kept', ${local.left_behind})"
}
