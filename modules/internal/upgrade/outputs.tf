output "versions" {
  description = "For each label whose deployment runs in this plan, the version that it leaves installed, or null. The extension's state shows that only after a refresh."
  value       = { for label, reported in module.deployment.reports : label => var.extensions[label].pin == null ? reported : var.extensions[label].pin }
}
