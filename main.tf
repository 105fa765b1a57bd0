locals {
  # Azure prints "resourcegroups", which the provider refuses.
  cluster_id = format(
    "/subscriptions/%[3]s/resourceGroups/%[5]s/providers/Microsoft.ContainerService/managedClusters/%[9]s",
    split("/", var.cluster_id)...
  )

  pinned = var.release.extension_version != null
  train  = coalesce(var.release.release_train, "Stable")

  # What Azure compares without regard to letter case. The provider does not.
  caseless = {
    cluster_id     = nonsensitive(lower(var.cluster_id))
    extension_type = nonsensitive(lower(var.extension_type))
    release_train  = nonsensitive(lower(local.train))
  }
}

# The extension ignores changes to these three and is reinstalled when this
# lower-cased copy changes, so that letter case alone never reinstalls it.
resource "terraform_data" "caseless" {
  input = local.caseless
}

resource "azurerm_kubernetes_cluster_extension" "this" {
  name           = var.name
  cluster_id     = local.cluster_id
  extension_type = var.extension_type

  version           = var.release.extension_version
  release_train     = local.pinned ? null : local.train
  release_namespace = var.namespaces.release_namespace
  target_namespace  = var.namespaces.target_namespace

  configuration_settings           = var.configuration_settings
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

  lifecycle {
    ignore_changes       = [cluster_id, extension_type, release_train]
    replace_triggered_by = [terraform_data.caseless]

    precondition {
      condition     = local.check_level != "error" || local.findings_text == ""
      error_message = local.findings_text
    }

    # Without this, ignore_changes would hide a wrong import or a change made in Azure.
    postcondition {
      condition = alltrue([
        lower(self.cluster_id) == local.caseless.cluster_id,
        lower(self.extension_type) == local.caseless.extension_type,
        local.pinned ? true : lower(self.release_train) == local.caseless.release_train,
      ])
      error_message = nonsensitive(<<-EOT
        The extension in Azure is not the one that this call describes.
          Azure: type ${self.extension_type}, train ${local.pinned ? "(pinned)" : self.release_train}, cluster ${self.cluster_id}
          Call:  type ${var.extension_type}, train ${local.pinned ? "(pinned)" : local.train}, cluster ${local.cluster_id}
        To keep it, correct the call and, if the state lists this module's terraform_data.caseless, remove that with "terraform state rm". To reinstall it as the call describes, apply with -replace.
      EOT
      )
    }
  }
}
