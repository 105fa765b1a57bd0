# The extension. It ignores every change that would reinstall it, and refuses a call that differs from Azure instead.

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

    # No local can name self, so each condition starts with the same test: whether this plan installs the extension.

    # Azure holds all that only a reinstall could change.
    postcondition {
      condition = can([index([], self.id), true][1]) ? true : alltrue([
        for field, asked in local.fixed :
        lower(asked) == lower(try(coalesce(self[field]), coalesce(self.plan[0][trimprefix(field, "plan.")]), ""))
      ])
      error_message = nonsensitive(format(local.refusals.differs, join("\n", flatten([
        for field, asked in local.fixed : [
          for held in [try(coalesce(self[field]), coalesce(self.plan[0][trimprefix(field, "plan.")]), "")] :
          "  ${field}: ${issensitive("${held}${asked}") ? "(sensitive)" : "Azure has \"${held}\", the call has \"${asked}\""}"
          if lower(held) != lower(asked)
        ]
      ]))))
    }

    postcondition {
      condition     = can([index([], self.id), true][1]) ? true : !local.release_is_unknown
      error_message = local.refusals.release_is_unknown
    }

    postcondition {
      condition     = can([index([], self.id), true][1]) ? !var.adopting : true
      error_message = local.refusals.not_adopted
    }
  }
}
