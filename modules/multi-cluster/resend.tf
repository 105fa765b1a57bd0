# Notices an update that failed. What all clusters share is under the label "", so that one edit changes one record.

locals {
  # Every cluster has an entry, also with nothing of its own, so that its last override can fail to go.
  secrets = merge(
    { for key, install in local.installs : key => sensitive(jsonencode(install.own_secrets)) if local.has_secrets },
    { for label in [""] : label => jsonencode(var.configuration_protected_settings) if local.has_secrets },
  )

  # A large call cannot afford a record for each cluster that waits for all the extensions.
  own_settings = !local.large ? { for key, cluster in local.clusters : key => cluster.configuration_settings } : {
    "(each cluster's own)" = {
      for key, cluster in local.clusters : key => jsonencode(cluster.configuration_settings) if length(cluster.configuration_settings) > 0
    }
  }
  settings = {
    for label, settings in merge(local.own_settings, { "" = var.configuration_settings }) : label => settings if local.has_settings
  }
}

# Unknown at plan exactly when the plan changes an extension. It calls no API.
data "azurerm_client_config" "updating" {
  depends_on = [azurerm_kubernetes_cluster_extension.this]
}

module "resend" {
  source = "../internal/resend"

  first_attempts = { for key, _ in local.ring_of : key => try(tostring(local.identity[key].triggers_replace), "") }
  ids            = { for key, extension in local.held : key => extension.id }
  updating       = local.updating
  secrets        = local.secrets
  settings       = local.settings
  checks         = var.checks

  adopting            = var.adopting
  deployments_enabled = var.deployments_enabled

  read = {
    kind     = "extension"
    location = local.location
    after    = jsonencode(module.upgrade.versions)
  }

  orders = {
    for ring, upgrade in local.upgrades : ring => {
      text    = upgrade.resend
      targets = [for key, its_ring in local.ring_of : key if its_ring == ring]
    }
  }
}
