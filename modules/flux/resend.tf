# Notices an update of a configuration that failed. No deployment can send one again, but any edit sends it whole.

locals {
  # -refresh-only finds only those in the state.
  held_ids = { for name, _ in local.configurations : name => azurerm_kubernetes_flux_configuration.this[name].id if can([azurerm_kubernetes_flux_configuration.this[name].id, true][1]) }

  has_configurations = length(local.configurations) > 0
}

# Unknown at plan exactly when the plan changes a configuration. It calls no API.
data "azurerm_client_config" "updating" {
  count      = local.has_configurations ? 1 : 0
  depends_on = [azurerm_kubernetes_flux_configuration.this]
}

module "resend" {
  source = "../internal/resend"

  first_attempts = { for name, _ in local.configurations : name => try(tostring(terraform_data.identity[name].triggers_replace), "") }
  installing     = [for name, id in local.held_ids : name if can([index([], id), true][1])]
  updating       = can([index([], data.azurerm_client_config.updating[0].id), true][1])
  resource_ids   = values(local.held_ids)

  secrets = {
    for name, _ in local.configurations : name => sensitive(jsonencode(local.credentials[name])) if nonsensitive(can([local.credentials[name], true][1]))
  }

  # All that an update sends.
  settings = { for name, c in local.configurations : name => jsonencode([merge(c, { namespace = null, scope = null }), try(local.credentials[name], null)]) }
}

locals {
  unsent = [for name in module.resend.unconfirmed : name if can(module.resend.unsent[name])]

  send_again = "To send it again, make any edit of that configuration, such as timeout_in_seconds = 601."
}

module "report_after_apply" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks

  findings = concat(
    [for name in local.unsent : {
      rule    = "unsent_secret"
      message = "The last apply that changed the credentials of \"${name}\" did not finish, so Azure may still hold the old ones, and no plan will send the new ones. ${local.send_again} If that apply failed on something else and updated \"${name}\", let this finding through for one apply."
    }],
    [for name in setsubtract(module.resend.unfinished, local.unsent) : {
      rule    = "unfinished_update"
      message = "The last apply that changed \"${name}\" did not finish. If Azure has stored the change, no plan will send it again, and the configuration may be Failed. ${local.send_again} If Azure reports Succeeded, let this finding through for one apply."
    }],
  )
}

resource "terraform_data" "after_apply" {
  count = local.has_configurations ? 1 : 0

  lifecycle {
    precondition {
      condition     = module.report_after_apply.verdict.passed
      error_message = module.report_after_apply.verdict.message
    }
  }
}
