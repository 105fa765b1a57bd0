# One extension on each cluster, all in one resource, which plans faster than a call for each.

resource "azurerm_kubernetes_cluster_extension" "this" {
  # A plain reference, because Terraform evaluates this again for every instance.
  for_each = local.installs

  name           = var.name
  cluster_id     = each.value.cluster_id
  extension_type = var.extension_type

  version           = each.value.pin
  release_train     = each.value.pin == null ? each.value.train : null
  release_namespace = local.namespaces.release_namespace
  target_namespace  = local.namespaces.target_namespace

  configuration_settings           = each.value.settings
  configuration_protected_settings = merge(var.configuration_protected_settings, sensitive(each.value.own_secrets))

  dynamic "plan" {
    for_each = nonsensitive(var.plan == null) ? [] : [1]

    content {
      name           = var.plan.name
      product        = var.plan.product
      publisher      = var.plan.publisher
      promotion_code = try(var.plan.promotion_code, null)
      version        = try(var.plan.version, null)
    }
  }

  dynamic "timeouts" {
    for_each = var.timeouts == null ? [] : [var.timeouts]

    content {
      create = try(timeouts.value.create, null)
      read   = try(timeouts.value.read, null)
      update = try(timeouts.value.update, null)
      delete = try(timeouts.value.delete, null)
    }
  }

  depends_on = [module.resend.sent_ids]

  # As in the root module, but the conditions are in guard.tf, because each one here would copy all the instances.
  lifecycle {
    ignore_changes       = [name, cluster_id, extension_type, version, release_train, release_namespace, target_namespace, plan]
    replace_triggered_by = [terraform_data.replace.input[each.key][0]]
  }
}

locals {
  # Under -refresh-only and import, the state's keys may not be the call's, here and for each record.
  every_extension = azurerm_kubernetes_cluster_extension.this

  # What Azure holds.
  held = { for key, is_held in local.is_held : key => local.every_extension[key] if is_held }

  installed  = { for key, extension in local.held : key => extension if !local.is_installing[key] }
  installing = [for key, is_installing in local.is_installing : key if is_installing]
}
