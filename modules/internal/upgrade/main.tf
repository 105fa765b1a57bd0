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

      configurationSettings          = merge(local.left_to_others[label], e.settings)
      configurationProtectedSettings = var.protected_settings[label]
    }
  }

  plans = {
    for label, e in var.extensions : label => {
      for plan in nonsensitive(e.held.plan) : "plan" => {
        value = { for field, value in plan : replace(field, "_code", "Code") => value if can(coalesce(value)) }
      }
    }
  }

  changes = {
    for label, e in var.extensions : label => "${coalesce(e.held.version, e.held.release_train, "Stable")} to ${coalesce(e.pin, e.train)}"
  }
}

locals {
  # The provider reads the extension back after its own update. So what follows is unknown in a plan that has such an update.
  after_update = { for label, e in var.extensions : label => [e.held][length(substr(var.after_update, 0, 0))] }

  other_keys = {
    for label, held in local.after_update :
    label => nonsensitive(setsubtract(keys(coalesce(held.configuration_settings, {})), keys(var.extensions[label].settings)))
  }

  # The public settings that are sent as Azure holds them: those in checks.ignore, or all if that has the rule.
  ignored = toset(nonsensitive(compact(var.ignore)))
  left_to_others = {
    for label, keys in local.other_keys : label => {
      for key in keys : key => local.after_update[label].configuration_settings[key]
      if contains(local.ignored, key) || contains(local.ignored, "unmanaged_setting")
    }
  }

  # ARM refuses to read a Failed resource, so a deployment that may have to repair its target does not look for secrets first.
  pinned             = { for label, held in local.after_update : label => try(coalesce(held.version), "") }
  running            = { for label, held in local.after_update : label => try(coalesce(held.current_version), "") }
  pin_is_not_running = { for label, pin in local.pinned : label => nonsensitive(pin != "" && pin != local.running[label]) }

  # Not looking can wipe a secret that was set elsewhere, so an order and a doubt about the secrets each allow it for one day.
  reasons = {
    for label, e in var.extensions : label => compact([e.ordered_at, endswith(e.record, " for its secrets") ? split(" ", e.record)[0] : ""])
  }
  is_fresh = {
    for label, times in local.reasons : label => anytrue([for time in times : timecmp(plantimestamp(), timeadd(time, "24h")) < 0])
  }

  repairs = {
    for label, is_fresh in local.is_fresh : label => nonsensitive(var.adopting) ? false : is_fresh ? true : local.pin_is_not_running[label]
  }
}

module "deployment" {
  source = "../deployment"

  kind       = "extension"
  located_by = var.cluster_ids
  timeout    = var.timeout

  targets = {
    for label, e in var.extensions : label => {
      id       = "${e.held.cluster_id}/providers/${local.kind.type}/${e.held.name}${substr(e.held.id, 0, 0)}" # a mock provider makes up its own
      record   = regex("^\\S+(?: from \\S+)?", e.record)
      asked    = coalesce(e.pin, e.train)
      title    = "${basename(e.held.cluster_id)} ${nonsensitive(issensitive(local.changes[label]) ? "sensitive" : local.changes[label])}"
      location = e.location
      report   = nonsensitive(e.pin == null || length(local.other_keys[label]) > 0) ? local.report : null # it would lengthen the next upgrade's plan

      members = merge(
        { properties = local.repairs[label] ? "parameters('properties')" : local.sent_unless_it_wipes },
        { for member in nonsensitive(keys(local.plans[label])) : member => "parameters('${member}')" },
      )
      parameter_types = { for name in nonsensitive(concat(["properties"], keys(local.plans[label]))) : name => "secureObject" }
    }
  }

  parameters = {
    for label, properties in local.properties : label => jsonencode(merge(local.plans[label], {
      properties = { value = { for field, value in properties : field => value if value != null } }
    }))
  }
}
