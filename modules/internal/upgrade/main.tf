# Describes extensions as ARM takes them: the release and the settings from the call, and the rest as Azure holds it.

locals {
  properties = {
    for label, e in var.extensions : label => {
      extensionType           = e.held.extension_type
      autoUpgradeMinorVersion = e.pin == null
      version                 = e.pin
      releaseTrain            = try(coalesce(e.train, e.held.release_train), null)

      scope = merge(
        { for namespace in compact([e.held.release_namespace]) : "cluster" => { releaseNamespace = namespace } },
        { for namespace in compact([e.held.target_namespace]) : "namespace" => { targetNamespace = namespace } },
      )

      configurationSettings          = e.settings
      configurationProtectedSettings = var.protected_settings[label]
    }
  }

  plans = {
    for label, e in var.extensions : label => {
      for plan in nonsensitive(e.held.plan) : "plan" => { value = { for field, value in plan : replace(field, "_code", "Code") => value if can(coalesce(value)) } }
    }
  }

  # A PUT may wipe the secrets that it leaves out. Only Azure knows their keys, so the template compares them.
  held_secrets = "coalesce(tryGet(reference(parameters('id'), '${local.api_version}'), 'configurationProtectedSettings'), createObject())"
  sent_secrets = "parameters('properties').configurationProtectedSettings"
  would_wipe   = "Azure holds protected settings that the call lacks, and this upgrade could wipe them. Nothing was sent. Put all that the extension needs in configuration_protected_settings, and apply again."

  api_version = "2024-11-01"
}

module "deployment" {
  source = "../deployment"

  kind        = { type = "extensions", api_version = local.api_version }
  cluster_ids = var.cluster_ids
  timeout     = var.timeout
  properties  = "if(equals(length(union(${local.held_secrets}, ${local.sent_secrets})), length(${local.sent_secrets})), parameters('properties'), fail('${local.would_wipe}'))"

  targets = {
    for label, e in var.extensions : label => {
      held     = e.held
      since    = e.since
      location = e.location
      change   = "${coalesce(e.held.version, e.held.release_train, "Stable")} to ${coalesce(e.pin, e.train)}"
      members  = nonsensitive(concat(["properties"], keys(local.plans[label])))
      report   = nonsensitive(e.pin == null) ? "currentVersion" : null
    }
  }

  parameters = {
    for label, properties in local.properties :
    label => jsonencode(merge(local.plans[label], { properties = { value = { for field, value in properties : field => value if value != null } } }))
  }
}
