# Refuses a change that could be made only by deleting the configuration, which ignores each such change.

locals {
  placement = { name = var.name, cluster_id = local.cluster_id, namespace = coalesce(local.c.namespace, var.name), scope = local.c.scope }
}

module "guard" {
  source = "../internal/guard"

  words = {
    what        = "A Flux configuration"
    way_through = "To go ahead, apply with -replace='<call>.azurerm_kubernetes_flux_configuration.this', or with prevent_replacement = false. With garbage collection on, Flux then deletes all that it applied."
  }

  adopting = var.adopting
  resources = {
    (local.label) = { id = local.held.id, values = { for field, asked in local.placement : field => [local.held[field], asked] } }
  }
}

# A digest of what only a new configuration could change.
resource "terraform_data" "identity" {
  input = nonsensitive(sha1(lower(jsonencode(local.placement))))
}

module "canary" {
  source = "../internal/canary"
}

# An unknown list replaces the configuration. The root module's record explains how.
resource "terraform_data" "replace" {
  input = compact([
    local.is_new_or_undecided ? "" :
    nonsensitive(var.prevent_replacement || var.adopting) ? "" : substr(terraform_data.identity.output, 0, 0),
  ])

  depends_on = [module.canary]
}
