# The provider can change a release only by reinstalling, so a deployment asks Azure to do it in place.

module "resend" {
  source = "./modules/internal/resend"

  secrets      = { this = var.configuration_protected_settings }
  orders       = { this = var.upgrade.resend }
  resource_ids = [azurerm_kubernetes_cluster_extension.this.id]
}

locals {
  # A release is a pin or a train.
  release      = coalesce(local.pin, local.train)
  held_release = coalesce(azurerm_kubernetes_cluster_extension.this.version, azurerm_kubernetes_cluster_extension.this.release_train, "Stable")
  behind       = can([index([], azurerm_kubernetes_cluster_extension.this.id), true][1]) ? false : nonsensitive(lower(local.held_release) != lower(local.release))

  # Secrets that came with the first install are not lost if it fails: its retry or its import sends them.
  upgrading = local.behind || module.resend.ordered.this || !contains(["", terraform_data.identity.triggers_replace], module.resend.unsent_since.this)
}

# The time of the last plan that had to send the call, or null if none has since the install. The deployment is
# keyed by it, so one that failed is missing from the state, and each apply tries it again.
resource "terraform_data" "upgrade" {
  input = local.upgrading ? plantimestamp() : null

  # Always "", but unknown, which replaces the record, in a plan that upgrades or installs.
  triggers_replace = substr(local.upgrading ? timestamp() : azurerm_kubernetes_cluster_extension.this.id, 0, 0)

  lifecycle {
    ignore_changes = [input]

    precondition {
      condition     = !(var.adopting && local.behind)
      error_message = nonsensitive("The extension would be upgraded, and adopting is on. ${issensitive(local.release) ? "Azure has another release" : "Azure has \"${local.held_release}\", the call has \"${local.release}\""}. Give release Azure's value for this apply.")
    }
  }
}

module "upgrade" {
  source = "./modules/internal/upgrade"
  count  = can([index([], terraform_data.upgrade.input), true][1]) ? 0 : length(terraform_data.upgrade.input[*]) # unknown if -refresh-only finds no record

  timeout            = try(var.timeouts.update, null)
  cluster_ids        = [azurerm_kubernetes_cluster_extension.this.cluster_id]
  protected_settings = { this = var.configuration_protected_settings }

  extensions = {
    this = {
      held     = azurerm_kubernetes_cluster_extension.this
      since    = terraform_data.upgrade.input
      pin      = local.pin
      train    = local.pin == null ? local.train : var.upgrade.release_train
      location = var.upgrade.location
      settings = local.settings
    }
  }
}

locals {
  # Whether the deployment runs in this plan.
  sends = can([module.upgrade[0].versions.this, true][1])
}
