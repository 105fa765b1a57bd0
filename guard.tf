locals {
  # While this holds, no plan may install or reinstall. main.tf checks it too, where no -target can leave it out.
  must_exist = nonsensitive(var.adopting) || local.has_upgrade

  # For the messages. One that is partly unknown would not be printed.
  asked = {
    for what, text in { name = var.name, release = local.pinned ? "version ${var.release.extension_version}" : "the ${local.train} train" } :
    what => can([index([], text), true][1]) ? "(unknown until apply)" : nonsensitive(text)
  }

  missing_message = local.has_upgrade ? (<<-EOT
    The extension "${local.asked.name}" would be installed or reinstalled, which never happens while upgrade is set. Find it in the plan above.
      "will be created": Azure holds no extension to upgrade. Remove upgrade to install one.
      The version "forces replacement": Azure holds the old version shown. Write it as upgrade.from_version, or "auto" if there is none. If the call already says so, the upgrade was undone in Azure: apply with -replace for its deployment.
      Anything else: only the release can change in place. Undo the other change.
    EOT
  ) : <<-EOT
    The extension "${local.asked.name}" would be installed or reinstalled, and adopting is on. Find it in the plan above.
      "will be created": no import or moved block leads to it. Check the block's address and ID.
      "must be replaced": copy the old value marked "forces replacement" into the call.
  EOT
}

# The watcher: replaced when the extension is, but not when a deleted one is created again.
resource "terraform_data" "guard" {
  count = var.prevent_replacement ? 1 : 0

  lifecycle {
    replace_triggered_by = [azurerm_kubernetes_cluster_extension.this.id]
  }
}

module "guard" {
  source = "./modules/internal/guard"
  count  = var.prevent_replacement || local.must_exist ? 1 : 0

  resources           = { extension = { id = azurerm_kubernetes_cluster_extension.this.id, watcher_id = one(terraform_data.guard[*].id) } }
  prevent_replacement = var.prevent_replacement
  must_exist          = local.must_exist

  replaced_message = <<-EOT
    The extension "${local.asked.name}" would be uninstalled and installed again, and prevent_replacement is on. The call asks for ${local.asked.release}. The plan above marks the cause with "forces replacement", unless that is -replace or a taint.
    To change the release in place, add:
      upgrade = { from_version = "<the old version above, or auto if there is none>", location = "<an Azure region>" }
    Otherwise undo the change. Or, to go ahead and lose what the extension holds, set prevent_replacement = false for one apply.
  EOT
}

moved {
  from = terraform_data.guarded_inputs[0]
  to   = module.guard[0].terraform_data.marker["this"]
}
