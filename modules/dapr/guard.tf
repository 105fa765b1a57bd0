# Azure cannot change these settings on an installed Dapr, yet the provider would
# plan an ordinary update. A sensitive value is kept as a digest.

locals {
  fixed_settings = {
    for key in nonsensitive(keys(local.settings)) : key => nonsensitive(
      issensitive(local.settings[key]) ? "(sensitive ${substr(sha256(local.settings[key]), 0, 8)})" : lower(local.settings[key])
    ) if startswith(key, "global.ha.") || startswith(key, "dapr_placement.")
  }
}

resource "terraform_data" "guard" {
  count = var.prevent_replacement ? 1 : 0

  input      = local.fixed_settings
  depends_on = [module.extension]

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition     = self.input == local.fixed_settings
      error_message = <<-EOT
        Azure cannot change these Dapr settings in place, so the extension would have to be uninstalled and installed again, and prevent_replacement is on.
        %{for key in keys(merge(self.input, local.fixed_settings))~}
        %{if try(self.input[key], null) != try(local.fixed_settings[key], null)~}
          ${key}: ${try(self.input[key], "(not set)")} -> ${try(local.fixed_settings[key], "(not set)")}
        %{endif~}
        %{endfor~}
        Undo the change. Or, to go ahead and lose what Dapr holds, set prevent_replacement = false and apply once with -replace=<this module>.module.extension.azurerm_kubernetes_cluster_extension.this.
      EOT
    }
  }
}
