# The ARM expressions of an extension's template. ARM takes keys that differ in letter case for one key in union() and in
# contains() on an object, so these compare lists of keys.

locals {
  kind = yamldecode(file("${path.module}/../kinds.yaml")).extension
  held = "reference(parameters('id'), '${local.kind.api_version}')"

  keys_outside_the_call = {
    for map in ["configurationSettings", "configurationProtectedSettings"] : map => format(
      "filter(objectKeys(%s), lambda('key', not(contains(objectKeys(%s), lambdaVariables('key')))))",
      "coalesce(tryGet(${local.held}, '${map}'), createObject())",
      "parameters('properties').${map}",
    )
  }

  # A PUT may wipe a secret that it leaves out, and only Azure knows which secrets the extension holds.
  sent_unless_it_wipes = "if(empty(${local.keys_outside_the_call.configurationProtectedSettings}), parameters('properties'), fail('${local.would_wipe}'))"
  would_wipe = join(" ", [
    "Azure holds protected settings that the call lacks, and this upgrade could wipe them. Nothing was sent.",
    "Put all that the extension needs in configuration_protected_settings, and apply again. A resend would go ahead, and can overwrite them.",
    "To give the upgrade up, revert it and apply once with deployments_enabled = false.",
  ])

  # Only the keys that the PUT left behind, since a plan prints the report when it drops the deployment.
  report = "createObject('version', tryGet(${local.held}, 'currentVersion'), 'kept', ${local.keys_outside_the_call.configurationSettings})"
}
