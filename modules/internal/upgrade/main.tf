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

  changes = { for label, e in var.extensions : label => "${coalesce(e.held.version, e.held.release_train, "Stable")} to ${coalesce(e.pin, e.train)}" }

  # The provider reads the keys back after its own update, so the answer waits for that.
  holds_other_keys = {
    for label, e in var.extensions :
    label => "${substr(var.after_update, 0, 0)}${length(setsubtract(keys(coalesce(e.held.configuration_settings, {})), keys(e.settings)))}" != "0"
  }
}

module "deployment" {
  source = "../deployment"

  kind       = { type = "Microsoft.KubernetesConfiguration/extensions", api_version = local.api_version }
  located_by = var.cluster_ids
  timeout    = var.timeout

  targets = {
    for label, e in var.extensions : label => {
      id       = "${e.held.cluster_id}/providers/Microsoft.KubernetesConfiguration/extensions/${e.held.name}${substr(e.held.id, 0, 0)}" # a mock provider makes up its own
      record   = e.record
      asked    = coalesce(e.pin, e.train)
      title    = "${basename(e.held.cluster_id)} ${nonsensitive(issensitive(local.changes[label]) ? "sensitive" : local.changes[label])}"
      location = e.location
      report   = nonsensitive(e.pin == null || local.holds_other_keys[label]) ? local.report : null # it would lengthen the next upgrade's plan

      # An update of the secrets replaces them whole, and so does the deployment that takes over from one that failed.
      members = merge(
        { properties = contains(e.secrets_resent_at, split(" ", e.record)[0]) ? local.sent : local.sent_unless_it_wipes },
        { for member in nonsensitive(keys(local.plans[label])) : member => "parameters('${member}')" },
      )
      parameter_types = { for name in nonsensitive(concat(["properties", "ignored"], keys(local.plans[label]))) : name => "secureObject" }
    }
  }

  parameters = {
    for label, properties in local.properties : label => jsonencode(merge(local.plans[label], {
      properties = { value = { for field, value in properties : field => value if value != null } }
      ignored    = { value = { for key in local.ignored : key => true } }
    }))
  }
}
