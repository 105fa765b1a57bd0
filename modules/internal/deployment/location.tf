# Azure allows a subscription's deployments ten locations, so a call looks up one for all its clusters.

locals {
  locations = concat([for target in var.targets : target.location], var.reads[*].location)
  looks_up  = !alltrue(local.names_location)

  # The provider finds a resource group only in its own subscription.
  groups = flatten([
    for provider in data.azurerm_client_config.this : [
      for id in var.located_by : split("/", id)[4] if lower(split("/", id)[2]) == lower(provider.subscription_id)
    ]
  ])

  home           = one(data.azurerm_resource_group.home[*].location)
  has_location   = !local.looks_up || length(local.groups) > 0
  lacks_location = "The deployment needs a location, and none can be looked up, because the cluster is not in the provider's subscription. Set one, such as \"northeurope\", as upgrade.location, in multi-cluster's upgrades, or as flux-configuration's location."
}

data "azurerm_client_config" "this" {
  count = local.looks_up ? 1 : 0
}

data "azurerm_resource_group" "home" {
  count = local.may_have_group ? 1 : 0

  # Waits for a target that is being created, whose group may not exist yet, or any more.
  name = "${local.groups[0]}${substr(join("", values(local.ids)), 0, 0)}"
}
