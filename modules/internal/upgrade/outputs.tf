output "from_versions" {
  description = "For each label whose deployment runs in this plan, the pin that Azure holds until then, or null for none."
  value = {
    for label, e in var.extensions : label => nonsensitive(lower(e.upgrade.from_version) == "auto" ? null : e.upgrade.from_version)
    if nonsensitive(try(endswith(azurerm_subscription_template_deployment.this[local.deployment_keys[label]].name, formatdate("YYYYMMDDhhmmss", plantimestamp())), false))
  }
}
