output "settings" {
  description = "The flat map for `configuration_settings`. It is sensitive if any document is, and then suits `configuration_protected_settings`."
  value       = [local.settings, sensitive(local.settings)][local.is_sensitive ? 1 : 0]

  precondition {
    condition     = !local.refused
    error_message = local.refusal
  }
}

output "left_out" {
  description = "Paths of the empty values that `skip_empty_values` passes over, and the keys at the top that `subchart` drops. It is sensitive if any document is."
  value       = [concat(local.left_out, local.dropped), sensitive(concat(local.left_out, local.dropped))][local.is_sensitive ? 1 : 0]
}
