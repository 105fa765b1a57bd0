output "reports" {
  description = "For each label whose deployment runs in this plan, what its `report` gave, as JSON."
  value = {
    for key, label in local.labels : label => try(
      jsonencode(jsondecode(azurerm_subscription_template_deployment.this[key].output_content).report.value),
      "{}",
    )
    if nonsensitive(try(endswith(azurerm_subscription_template_deployment.this[key].name, local.planned), false))
  }
}
