# The watcher: replaced when the configuration is, but not when a deleted one is created again.
resource "terraform_data" "guard" {
  count = var.prevent_replacement ? 1 : 0

  lifecycle {
    replace_triggered_by = [azurerm_kubernetes_flux_configuration.this.id]
  }
}

module "guard" {
  source = "../internal/guard"

  resources           = { (local.label) = { id = azurerm_kubernetes_flux_configuration.this.id, watcher_id = one(terraform_data.guard[*].id) } }
  prevent_replacement = var.prevent_replacement
  must_exist          = var.adopting

  replaced_message = <<-EOT
    The Flux configuration "{labels}" would be deleted and created again, and prevent_replacement is on. With garbage collection on, Flux would delete all that it applied. The plan above marks the cause with "forces replacement", unless that is -replace or a taint.
    Undo the change. Or, to go ahead, set prevent_replacement = false for one apply.
  EOT
}
