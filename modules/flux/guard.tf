# Refuses a change that could be made only by deleting a configuration. A configuration ignores each such change.

module "guard" {
  source = "../internal/guard"

  words = {
    what        = "A Flux configuration"
    way_through = "To go ahead, apply with -replace='<call>.azurerm_kubernetes_flux_configuration.this[\"<name>\"]', or with prevent_replacement = false. With garbage collection on, Flux then deletes all that it applied."
  }

  adopting = var.adopting
  refusals = [module.report_unsent.verdict.passed ? "" : module.report_unsent.verdict.message]

  resources = {
    for name, c in local.configurations : name => {
      id = azurerm_kubernetes_flux_configuration.this[name].id

      values = {
        for field, asked in {
          name       = name
          cluster_id = module.extension.cluster_id
          namespace  = coalesce(c.namespace, name)
          scope      = c.scope
        } :
        field => [azurerm_kubernetes_flux_configuration.this[name][field], asked]
      }
    } if local.is_held[name]
  }
}

# It follows the extension's name too, since Azure asks that the configurations go before a reinstall.
resource "terraform_data" "identity" {
  for_each = local.configurations

  input = nonsensitive(sha1(lower("${var.name} ${var.cluster_id} ${coalesce(each.value.namespace, each.key)} ${each.value.scope}")))

  # When the call first tried to create it, for module.resend.
  triggers_replace = plantimestamp()

  depends_on = [module.extension.id, module.identity]

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  guarded = local.switch_is_unknown ? true : nonsensitive(var.prevent_replacement || var.adopting)
}

# With the guard off, each configuration has a list here. An unknown list replaces it, as the root module's record explains.
resource "terraform_data" "replace" {
  input = tomap({
    for name, is_new in local.is_new : name => compact([is_new ? "" : try(substr(terraform_data.identity[name].output, 0, 0), "")])
    if !local.guarded
  })

  # The configurations wait for this record and the extension does not, so that a configuration can name something
  # that is itself made after the extension.
  lifecycle {
    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }

    precondition {
      condition     = local.credentials_are_whole
      error_message = "credentials has an entry that is incomplete or of two kinds. Give https_user with https_key (and https_ca_cert if needed), or ssh_private_key, or bucket_access_key with bucket_secret_key, or blob_account_key, or blob_sas_token."
    }

    precondition {
      condition = alltrue([
        for name, fields in local.given :
        contains(try(local.sources[name], []), startswith(fields[0], "bucket") ? "bucket" : startswith(fields[0], "blob") ? "blob" : "git")
      ])
      error_message = "credentials has an entry that matches no configuration, by name or by kind of source. The configurations are: ${jsonencode(local.sources)}."
    }
  }
}
