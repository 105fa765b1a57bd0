# Carries facts that only the plan can see into the apply, for a call that has no record yet to replace, or only warns.
# Terraform does not read again what it read at plan, so a data source keeps each fact in its only argument. It calls no API.

locals {
  # Each is false at apply.
  facts = merge(
    {
      for name, fact in { planning = local.is_planning, doubted = local.is_doubted && !local.is_sent_again } : name => fact
      if length(var.settings) > 0
    },
    { for time in local.unfinished_plans : "still installing since ${time}" => contains(local.install_times, time) },
  )
}

data "azurerm_client_config" "fact" {
  for_each = local.facts

  timeouts {
    read = each.value ? "6m" : "5m"
  }
}

locals {
  seen_at_plan = merge(
    { planning = false, doubted = false },
    {
      for name, _ in local.facts :
      name => local.is_put_off[name] ? false : try(data.azurerm_client_config.fact[name].timeouts.read == "6m", false)
    },
  )
}
