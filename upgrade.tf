# The provider can change a release only by reinstalling, so a deployment asks Azure to do it in place.

module "resend" {
  source = "./modules/internal/resend"

  first_attempts = { this = try(tostring(terraform_data.identity.triggers_replace), "") }
  ids            = { this = azurerm_kubernetes_cluster_extension.this.id }
  updating       = local.updating
  secrets        = { for label in ["this"] : label => jsonencode(var.configuration_protected_settings) if local.has.secrets }
  settings       = { for label in ["this"] : label => local.settings if local.has.settings }
  orders         = { this = { text = try(var.upgrade.resend, null), targets = ["this"] } }
  checks         = var.checks

  adopting            = var.adopting
  deployments_enabled = var.deployments_enabled

  read = {
    kind     = "extension"
    location = try(var.upgrade.location, null)
    after    = jsonencode(module.upgrade[*].versions)
  }
}

locals {
  held_release = coalesce(
    azurerm_kubernetes_cluster_extension.this.version,
    azurerm_kubernetes_cluster_extension.this.release_train,
    "Stable",
  )
  behind    = local.installing ? false : nonsensitive(lower(local.held_release) != lower(local.release))
  upgrading = nonsensitive(var.deployments_enabled) && (local.behind || can(module.resend.resends.this))
  from      = local.behind && !issensitive(local.release) ? nonsensitive(" from ${local.held_release} to ${local.release}") : ""
}

# The time of the last plan that had to send the call, and its change of release, or null if none has since the install.
# The deployment is keyed by the time, so one that failed is missing from the state, and each apply tries it again.
resource "terraform_data" "upgrade" {
  input = local.upgrading ? "${plantimestamp()}${local.from}${try(module.resend.resends.this, false) ? " for its secrets" : ""}" : null

  # The end is always "", but unknown, which replaces the record, in a plan that upgrades or installs.
  # Turning deployments off replaces the record too, which drops a deployment that is still to do.
  triggers_replace = join("", [
    nonsensitive(var.deployments_enabled) ? "" : "off",
    substr(local.upgrading ? timestamp() : azurerm_kubernetes_cluster_extension.this.id, 0, 0),
  ])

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
  count  = local.record_is_unknown ? 0 : length(terraform_data.upgrade.input[*])

  adopting           = var.adopting
  timeout            = try(var.timeouts.update, null)
  after_update       = data.azurerm_client_config.after_apply.id
  ignore             = try(var.checks.ignore, null)
  cluster_ids        = [azurerm_kubernetes_cluster_extension.this.cluster_id]
  protected_settings = { this = var.configuration_protected_settings }

  extensions = {
    this = {
      held       = azurerm_kubernetes_cluster_extension.this
      record     = terraform_data.upgrade.input
      ordered_at = try(module.resend.ordered_at.this, "")
      pin        = local.pin
      train      = local.pin == null ? local.train : try(var.upgrade.release_train, null)
      location   = try(var.upgrade.location, null)
      settings   = local.settings
    }
  }
}

module "no_deployments" {
  source = "./modules/internal/no-deployments"
  count  = nonsensitive(var.deployments_enabled) ? 0 : 1

  name     = var.name
  clusters = [local.id_parts[8]]
  checks   = var.checks
  behind = [
    for held in [azurerm_kubernetes_cluster_extension.this] : { held = held, pin = local.pin, train = local.train } if local.behind
  ]
  has_resend = can(module.resend.ordered_at.this)
  unsent     = [for _ in module.resend.unrepaired : "this cluster"]
}
