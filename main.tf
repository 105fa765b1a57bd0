# The extension. It ignores every change that would reinstall it, and refuses a call that differs from Azure instead.

locals {
  # The ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  id_parts   = split("/", var.cluster_id)
  cluster_id = "/subscriptions/${local.id_parts[2]}/resourceGroups/${local.id_parts[4]}/providers/Microsoft.ContainerService/managedClusters/${local.id_parts[8]}"

  pin        = try(var.release.extension_version, null)
  train      = try(coalesce(var.release.release_train), "Stable")
  namespaces = { release_namespace = try(var.namespaces.release_namespace, null), target_namespace = try(var.namespaces.target_namespace, null) }

  # "value != null" would be unknown for an unknown value, and so would the whole map.
  has_value = { for key, value in var.configuration_settings : key => can([lower(value), true][1]) }
  settings  = tomap({ for key, value in var.configuration_settings : key => value if local.has_value[key] })

  # A release is a pin or a train.
  release            = coalesce(local.pin, local.train)
  release_is_unknown = can([index([], local.release), true][1])
}

resource "azurerm_kubernetes_cluster_extension" "this" {
  name           = var.name
  cluster_id     = local.cluster_id
  extension_type = var.extension_type

  version           = local.pin
  release_train     = local.pin == null ? local.train : null
  release_namespace = local.namespaces.release_namespace
  target_namespace  = local.namespaces.target_namespace

  configuration_settings           = local.settings
  configuration_protected_settings = var.configuration_protected_settings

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

  depends_on = [terraform_data.identity, module.resend.sent_ids]

  lifecycle {
    # All that would make the provider reinstall. So self shows what Azure holds, and its ID is unknown only in an install.
    ignore_changes       = [name, cluster_id, extension_type, version, release_train, release_namespace, target_namespace, plan]
    replace_triggered_by = [terraform_data.replace.input[0]]

    # No local can name self. So each condition starts with the same test, which is true if this plan installs the extension.
    postcondition {
      condition = can([index([], self.id), true][1]) ? true : alltrue([
        for field, asked in local.fixed : lower(try(coalesce(self[field]), coalesce(self.plan[0][trimprefix(field, "plan.")]), "")) == lower(asked)
      ])
      error_message = nonsensitive(join("\n", concat(
        ["The extension in Azure differs from the call, and only a reinstall could change that."],
        [
          for field, held in { for field, _ in local.fixed : field => try(coalesce(self[field]), coalesce(self.plan[0][trimprefix(field, "plan.")]), "") } :
          issensitive("${held}${local.fixed[field]}") ? "  ${field}: (sensitive)" : "  ${field}: Azure has \"${held}\", the call has \"${local.fixed[field]}\""
          if lower(held) != lower(local.fixed[field])
        ],
        [
          "To keep it, give the call Azure's value. If a value is unknown, first apply what it comes from, with -target.",
          "To reinstall it and lose what it holds, apply with -replace='<call>.azurerm_kubernetes_cluster_extension.this'. In a ready module, <call> ends in .module.extension. A new name, cluster or type also passes with prevent_replacement = false.",
          "In a ready module, that switch also replaces what belongs to the old one: Flux's configurations, or Backup's roles and, for a new cluster, its instance, first policy and trusted access. For Backup, follow \"Replace a running cluster\" in its README instead, or \"Restore\" if the cluster was lost.",
        ],
      )))
    }

    postcondition {
      condition     = can([index([], self.id), true][1]) ? true : !local.release_is_unknown
      error_message = "release is unknown until apply, so the plan cannot tell whether to upgrade the extension. Write it as a literal or a variable, or first apply what it comes from, with -target."
    }

    postcondition {
      condition     = can([index([], self.id), true][1]) ? !var.adopting : true
      error_message = "The extension would be installed or reinstalled, and adopting is on. Check the address and the ID in your import or moved block."
    }
  }
}
