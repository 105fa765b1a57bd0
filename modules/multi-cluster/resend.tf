# Notices an update that failed. What all clusters share is under the label "", so that one edit changes one record.

locals {
  # Each is also true if a map is unknown at plan.
  has_secrets  = nonsensitive(can([concat(keys(var.configuration_protected_settings), flatten([for install in local.installs : keys(install.own_secrets)]))[0], true][1]))
  has_settings = nonsensitive(can([flatten([for install in local.installs : keys(install.settings)])[0], true][1]))

  # Every cluster has an entry, also with nothing of its own, so that its last override can fail to go.
  secrets = merge(
    { for key, install in local.installs : key => sensitive(jsonencode(install.own_secrets)) if local.has_secrets },
    { for label in [""] : label => jsonencode(var.configuration_protected_settings) if local.has_secrets },
  )

  # A large call cannot afford a record for each cluster that waits for all the extensions.
  settings = !local.has_settings ? {} : local.large ? {
    "" = jsonencode([var.configuration_settings, { for key, cluster in local.clusters : key => cluster.configuration_settings if length(cluster.configuration_settings) > 0 }])
  } : merge({ for key, cluster in local.clusters : key => jsonencode(cluster.configuration_settings) }, { "" = jsonencode(var.configuration_settings) })
}

# Unknown at plan exactly when the plan changes an extension. It calls no API.
data "azurerm_client_config" "updating" {
  depends_on = [azurerm_kubernetes_cluster_extension.this]
}

module "resend" {
  source = "../internal/resend"

  first_attempts = { for key, _ in local.ring_of : key => try(tostring(terraform_data.identity[key].triggers_replace), "") }
  installing     = local.installing
  updating       = can([index([], data.azurerm_client_config.updating.id), true][1])
  resource_ids   = [for extension in local.held : extension.id]
  secrets        = local.secrets
  settings       = local.settings

  orders = {
    for ring, upgrade in local.upgrades : ring => {
      text    = upgrade.resend
      targets = [for key, its_ring in local.ring_of : key if its_ring == ring]
      changes = { for key, _ in local.behind : key => "${local.held_releases[key]} to ${local.asked_releases[key]}" if local.ring_of[key] == ring }
    }
  }
}
