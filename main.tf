locals {
  # The ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  cluster    = regex("(?i)^/subscriptions/(?P<subscription>[^/]+)/resourceGroups/(?P<group>[^/]+)/.+/(?P<name>[^/]+)$", var.cluster_id)
  cluster_id = "/subscriptions/${local.cluster.subscription}/resourceGroups/${local.cluster.group}/providers/Microsoft.ContainerService/managedClusters/${local.cluster.name}"

  pinned = var.release.extension_version != null
  train  = coalesce(var.release.release_train, "Stable")

  # Leaves out null values. "value != null" would make the whole map unknown if one value were.
  settings = tomap({ for key, value in var.configuration_settings : key => value if can([lower(value), true][1]) })
}

resource "azurerm_kubernetes_cluster_extension" "this" {
  name           = var.name
  cluster_id     = local.cluster_id
  extension_type = var.extension_type

  version           = local.version_in_azure
  release_train     = local.version_in_azure == null ? local.train : null
  release_namespace = var.namespaces.release_namespace
  target_namespace  = var.namespaces.target_namespace

  configuration_settings           = local.settings
  configuration_protected_settings = var.configuration_protected_settings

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

  depends_on = [module.report]

  lifecycle {
    # See caseless.tf.
    ignore_changes       = [cluster_id, extension_type, release_train]
    replace_triggered_by = [terraform_data.reinstall]

    postcondition {
      condition = alltrue([
        lower(self.cluster_id) == local.caseless.cluster_id,
        lower(self.extension_type) == local.caseless.extension_type,
        local.pinned || local.upgrading ? true : lower(self.release_train) == local.caseless.release_train,
      ])
      error_message = nonsensitive(<<-EOT
        The extension in Azure is not the one that this call describes, and making it so would uninstall it.
          Azure: type ${self.extension_type}, train ${coalesce(self.release_train, "(none)")}, cluster ${self.cluster_id}
          Call:  type ${var.extension_type}, train ${local.pinned ? "(pinned)" : local.train}, cluster ${local.cluster_id}
        To keep it as it is, correct the call. To change its train in place, add:
          upgrade = { from_version = "${coalesce(self.version, "auto")}", location = "<an Azure region>" }
        To reinstall it and lose what it holds, apply once with -replace and without prevent_replacement, adopting or upgrade.
      EOT
      )
    }

    # The ID is unknown exactly when the plan installs or reinstalls. modules/internal/unknown explains the test.
    postcondition {
      condition     = !(local.must_exist && can([index([], self.id), true][1]))
      error_message = local.missing_message
    }

    postcondition {
      condition = local.upgrading && !local.namespace_given && module.catalog.usual_namespace != null ? alltrue([
        for namespace in compact([self.target_namespace, self.release_namespace]) : namespace == module.catalog.usual_namespace
      ]) : true
      error_message = "upgrade sends the extension's scope again, and Azure holds one that the call does not name. Add this, which changes nothing: namespaces = ${jsonencode({ for field in ["release_namespace", "target_namespace"] : field => self[field] if length(compact([self[field]])) > 0 })}"
    }
  }
}
