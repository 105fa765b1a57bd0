output "reports" {
  description = "For each label whose deployment runs in this plan, the property that its `report` names, or null."
  value = {
    for key, label in local.labels : label => try(coalesce(jsondecode(azurerm_subscription_template_deployment.this[key].output_content).report.value), null)
    if nonsensitive(try(endswith(azurerm_subscription_template_deployment.this[key].name, local.planned), false))
  }
}
