# Notices an update of a configuration that failed. No deployment can send a configuration again, but any edit sends it whole.

locals {
  held_ids = { for name, is_held in local.is_held : name => azurerm_kubernetes_flux_configuration.this[name].id if is_held }
}

# Unknown at plan exactly when the plan changes a configuration. It calls no API.
data "azurerm_client_config" "updating" {
  count      = min(1, length(local.configurations))
  depends_on = [azurerm_kubernetes_flux_configuration.this]
}

module "resend" {
  source = "../internal/resend"

  first_attempts = { for name, _ in local.configurations : name => try(tostring(terraform_data.identity[name].triggers_replace), "") }
  ids            = local.held_ids
  updating       = local.updating
  secrets = {
    for name, _ in local.configurations : name => sensitive(jsonencode(local.credentials[name])) if local.has_credentials[name]
  }
  checks = var.checks

  deployments_enabled = var.deployments_enabled

  # All that an update sends.
  settings = {
    for name, c in local.configurations : name => {
      for field, value in merge(
        c,
        { credentials = try(local.credentials[name], null) },
      ) : field => jsonencode(value) if !contains(["namespace", "scope"], field)
    }
  }

  read = {
    kind     = "flux_configuration"
    location = try(var.upgrade.location, null)
  }
}

module "report_unsent" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks

  # A configuration that the module created got its credentials then.
  findings = [for name, came_with_it in module.resend.stuck : {
    rule    = "unsent_secret"
    message = "The last apply that changed the credentials of \"${name}\" did not finish, so Azure may still hold the old ones, and no plan will send the new ones. To send them again, make any edit of that configuration, such as timeout_in_seconds = 601. If that apply failed on something else and updated \"${name}\", let this finding through for one apply."
  } if !came_with_it || nonsensitive(var.adopting)]
}
