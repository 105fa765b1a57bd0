variable "resource_group_name" {
  description = "An existing resource group for the alert and its identity."
  type        = string
}

variable "location" {
  description = "Region of the Log Analytics workspace."
  type        = string
}

variable "workspace_id" {
  description = "Resource ID of a Log Analytics workspace in this subscription. The query runs there, and stores nothing in it."
  type        = string
}

variable "action_group_ids" {
  description = "Resource IDs of the action groups to notify."
  type        = list(string)
}

data "azurerm_client_config" "this" {}

resource "azurerm_user_assigned_identity" "alert" {
  name                = "aks-extension-health"
  location            = var.location
  resource_group_name = var.resource_group_name
}

# Resource Graph returns what the identity may read, so this is also the alert's reach.
resource "azurerm_role_assignment" "reader" {
  scope                = "/subscriptions/${data.azurerm_client_config.this.subscription_id}"
  role_definition_name = "Reader"
  principal_id         = azurerm_user_assigned_identity.alert.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "workspace" {
  scope                = var.workspace_id
  role_definition_name = "Log Analytics Reader"
  principal_id         = azurerm_user_assigned_identity.alert.principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_monitor_scheduled_query_rules_alert_v2" "unhealthy" {
  name                = "aks-extension-health"
  description         = "An extension or a Flux configuration is Failed or Non-Compliant."
  location            = var.location
  resource_group_name = var.resource_group_name
  scopes              = [var.workspace_id]

  severity                = 2
  evaluation_frequency    = "PT15M"
  window_duration         = "PT15M"
  auto_mitigation_enabled = true

  criteria {
    query                   = "arg(\"\").${file("${path.module}/health.kql")}| where unhealthy == 1"
    metric_measure_column   = "unhealthy"
    time_aggregation_method = "Maximum"
    operator                = "GreaterThan"
    threshold               = 0

    # One alert for each resource. Azure bills each value, which is why the query leaves out the healthy ones.
    dimension {
      name     = "id"
      operator = "Include"
      values   = ["*"]
    }
  }

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.alert.id]
  }

  action {
    action_groups = var.action_group_ids
  }

  depends_on = [azurerm_role_assignment.reader, azurerm_role_assignment.workspace]
}
