# azurerm has no OCI source, no wait and no Key Vault reference. So its resource only creates
# and deletes the configuration, and a deployment sends what the configuration really holds.

locals {
  placeholder_url = "https://placeholder.invalid/until-the-deployment"
}

resource "azurerm_kubernetes_flux_configuration" "this" {
  name       = var.name
  cluster_id = local.cluster_id
  namespace  = coalesce(local.c.namespace, var.name)
  scope      = local.c.scope

  # A placeholder, suspended so that Flux never fetches it. A refresh reads the real
  # contents into these arguments, so they are sensitive in case the call's are.
  continuous_reconciliation_enabled = false

  git_repository {
    url                    = sensitive(local.placeholder_url)
    reference_type         = "branch"
    reference_value        = sensitive("placeholder")
    https_user             = sensitive(null)
    local_auth_reference   = sensitive(null)
    ssh_known_hosts_base64 = sensitive(null)
  }

  kustomizations {
    name = sensitive("placeholder")
  }

  lifecycle {
    # An update by azurerm would drop the secret.
    ignore_changes = [
      name, cluster_id, namespace, scope, continuous_reconciliation_enabled, git_repository, bucket, blob_storage, kustomizations,
    ]
    replace_triggered_by = [terraform_data.replace.input[0]]

    precondition {
      condition     = nonsensitive((local.c.git == null) != (local.c.oci == null))
      error_message = "Configuration \"${local.label}\" needs exactly one source. Give git or oci. For a bucket or a blob container, use modules/flux."
    }

    precondition {
      condition     = nonsensitive(local.c.key_vault_credentials == null || (local.c.oci == null && local.c.local_auth_reference == null))
      error_message = "Configuration \"${local.label}\" cannot use key_vault_credentials, which is for a Git source with no local_auth_reference. Remove one. An OCI source signs in with oci.workload_identity_enabled, oci.service_account_name or local_auth_reference."
    }

    precondition {
      condition = nonsensitive(
        (try(local.c.git.https_user, null) == null) == (try(local.c.key_vault_credentials.https_key.name, null) == null)
      )
      error_message = "Configuration \"${local.label}\" has only one of git.https_user and key_vault_credentials.https_key. Give both for a token, and neither for an SSH key or a GitHub App. Most servers take any user with a token, such as \"git\"."
    }

    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }
  }
}
