# A configuration ignores every change that would replace it, so a call that differs from Azure is refused here.
module "guard" {
  source = "../internal/guard"

  words = {
    what        = "A Flux configuration"
    way_through = "To go ahead, apply with -replace='<call>.azurerm_kubernetes_flux_configuration.this[\"<name>\"]', or with prevent_replacement = false. With garbage collection on, Flux then deletes all that it applied."
  }

  adopting = var.adopting

  resources = {
    for name, c in local.configurations : name => {
      id = azurerm_kubernetes_flux_configuration.this[name].id

      values = {
        for field, asked in { name = name, cluster_id = module.extension.cluster_id, namespace = coalesce(c.namespace, name), scope = c.scope } :
        field => [azurerm_kubernetes_flux_configuration.this[name][field], asked]
      }
    } if can([azurerm_kubernetes_flux_configuration.this[name].id, true][1]) # -refresh-only finds only those in the state
  }
}

# It follows the extension's name too, since Azure asks that the configurations go before a reinstall.
resource "terraform_data" "identity" {
  for_each = local.configurations

  input = nonsensitive(sha1(lower("${var.name} ${var.cluster_id} ${coalesce(each.value.namespace, each.key)} ${each.value.scope}")))

  # When the call first tried to create it, for module.resend.
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

# An unknown list replaces the configuration. The root module's record explains how.
resource "terraform_data" "replace" {
  for_each = local.configurations

  input = compact([
    can([index([], "${var.prevent_replacement || var.adopting} ${terraform_data.identity[each.key].id}"), true][1]) ? "" :
    nonsensitive(var.prevent_replacement || var.adopting) ? "" : substr(terraform_data.identity[each.key].output, 0, 0)
  ])
}
