# Azure allows a subscription's deployments ten locations, so a call looks up one for all its clusters.

locals {
  looks_up = anytrue([for target in var.targets : !nonsensitive(can([lower(target.location), true][1]))])

  # The provider finds a resource group only in its own subscription.
  groups = flatten([
    for provider in data.azurerm_client_config.this : [for id in var.located_by : split("/", id)[4] if lower(split("/", id)[2]) == lower(provider.subscription_id)]
  ])
}

data "azurerm_client_config" "this" {
  count = local.looks_up ? 1 : 0
}

data "azurerm_resource_group" "home" {
  count = can([local.groups[0], true][1]) ? 1 : 0 # also if the groups are unknown

  # Waits for a target that is being created, whose group may not exist yet, or any more.
  name = "${local.groups[0]}${substr(join("", values(local.ids)), 0, 0)}"
}
