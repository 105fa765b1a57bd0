locals {
  # A precondition of terraform_data.moves refuses a ring that does not exist.
  releases = { for key, cluster in var.clusters : key => try(var.rings[cluster.ring], var.release) }

  installs = {
    for key, cluster in var.clusters : key => {
      # Azure prints "resourcegroups", which the provider refuses.
      cluster_id = format(
        "/subscriptions/%[3]s/resourceGroups/%[5]s/providers/Microsoft.ContainerService/managedClusters/%[9]s",
        split("/", cluster.cluster_id)...
      )
      version  = local.releases[key].extension_version
      train    = coalesce(local.releases[key].release_train, "Stable")
      settings = merge(var.configuration_settings, cluster.configuration_settings)
    }
  }
}

resource "azurerm_kubernetes_cluster_extension" "this" {
  for_each = local.installs

  name           = var.name
  cluster_id     = each.value.cluster_id
  extension_type = var.extension_type

  version           = each.value.version
  release_train     = each.value.version == null ? each.value.train : null
  release_namespace = var.namespaces.release_namespace
  target_namespace  = var.namespaces.target_namespace

  configuration_settings           = each.value.settings
  configuration_protected_settings = merge(var.configuration_protected_settings, try(var.cluster_protected_settings[each.key], {}))

  dynamic "plan" {
    for_each = nonsensitive(var.plan == null) ? [] : [1]

    content {
      name           = var.plan.name
      product        = var.plan.product
      publisher      = var.plan.publisher
      promotion_code = var.plan.promotion_code
      version        = var.plan.version
    }
  }

  dynamic "timeouts" {
    for_each = var.timeouts[*]

    content {
      create = timeouts.value.create
      read   = timeouts.value.read
      update = timeouts.value.update
      delete = timeouts.value.delete
    }
  }

  # Conditions live on the outputs. Here each would copy all the instances.
  lifecycle {
    ignore_changes       = [extension_type, release_train]
    replace_triggered_by = [terraform_data.moves.input[each.key]]
  }
}
