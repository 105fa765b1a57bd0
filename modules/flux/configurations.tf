# The Flux configurations, as azurerm takes them.

locals {
  # SSH refuses a key that lacks its last line break, as one pasted into a secret store often does.
  ssh_keys = {
    for name in nonsensitive(keys(local.credentials)) : name => try("${trimsuffix(local.credentials[name].ssh_private_key, "\n")}\n", null)
  }
}

resource "azurerm_kubernetes_flux_configuration" "this" {
  for_each = local.configurations

  name                              = each.key
  cluster_id                        = module.extension.cluster_id
  namespace                         = coalesce(each.value.namespace, each.key)
  scope                             = each.value.scope
  continuous_reconciliation_enabled = each.value.continuous_reconciliation_enabled

  dynamic "git_repository" {
    for_each = each.value.git[*]
    iterator = git

    content {
      url                      = git.value.url
      reference_type           = git.value.reference_type
      reference_value          = git.value.reference_value
      provider                 = git.value.provider
      ssh_known_hosts_base64   = try(base64encode(git.value.ssh_known_hosts), null)
      ssh_private_key_base64   = try(base64encode(local.ssh_keys[each.key]), null)
      https_user               = try(local.credentials[each.key].https_user, null)
      https_key_base64         = try(base64encode(local.credentials[each.key].https_key), null)
      https_ca_cert_base64     = try(base64encode(local.credentials[each.key].https_ca_cert), null)
      local_auth_reference     = each.value.local_auth_reference
      sync_interval_in_seconds = each.value.sync_interval_in_seconds
      timeout_in_seconds       = each.value.timeout_in_seconds
    }
  }

  dynamic "bucket" {
    for_each = each.value.bucket[*]

    content {
      url                      = bucket.value.url
      bucket_name              = bucket.value.name
      tls_enabled              = bucket.value.tls_enabled
      access_key               = try(local.credentials[each.key].bucket_access_key, null)
      secret_key_base64        = try(base64encode(local.credentials[each.key].bucket_secret_key), null)
      local_auth_reference     = each.value.local_auth_reference
      sync_interval_in_seconds = each.value.sync_interval_in_seconds
      timeout_in_seconds       = each.value.timeout_in_seconds
    }
  }

  dynamic "blob_storage" {
    for_each = each.value.blob[*]
    iterator = blob

    content {
      container_id             = blob.value.container_url
      account_key              = try(local.credentials[each.key].blob_account_key, null)
      sas_token                = try(local.credentials[each.key].blob_sas_token, null)
      local_auth_reference     = each.value.local_auth_reference
      sync_interval_in_seconds = each.value.sync_interval_in_seconds
      timeout_in_seconds       = each.value.timeout_in_seconds

      dynamic "managed_identity" {
        for_each = blob.value.managed_identity_client_id[*]

        content {
          client_id = managed_identity.value
        }
      }
    }
  }

  dynamic "kustomizations" {
    for_each = each.value.kustomizations
    iterator = k

    content {
      name                       = k.key
      path                       = k.value.path
      depends_on                 = k.value.depends_on
      garbage_collection_enabled = k.value.garbage_collection_enabled
      recreating_enabled         = k.value.recreating_enabled
      wait                       = k.value.wait_enabled
      sync_interval_in_seconds   = k.value.sync_interval_in_seconds
      retry_interval_in_seconds  = k.value.retry_interval_in_seconds
      timeout_in_seconds         = k.value.timeout_in_seconds

      dynamic "post_build" {
        for_each = length(keys(k.value.substitute)) + length(k.value.substitute_from) > 0 ? [1] : []

        content {
          substitute = k.value.substitute

          dynamic "substitute_from" {
            for_each = k.value.substitute_from

            content {
              kind     = substitute_from.value.kind
              name     = substitute_from.value.name
              optional = substitute_from.value.optional
            }
          }
        }
      }
    }
  }

  depends_on = [module.extension.id, module.identity, module.resend.sent_ids]

  lifecycle {
    ignore_changes       = [name, cluster_id, namespace, scope]
    replace_triggered_by = [terraform_data.replace.input[each.key][0]]

    precondition {
      condition     = length(local.long_names[each.key]) == 0
      error_message = "azurerm takes a kustomization's name of 30 characters at most. Shorten these in \"${each.key}\", or use modules/flux-configuration: ${join(", ", local.long_names[each.key])}."
    }

    precondition {
      condition     = length(local.sources[each.key]) == 1
      error_message = "Configuration \"${each.key}\" needs exactly one source. Give one of git, bucket and blob."
    }

    precondition {
      condition = (
        local.ways_to_sign_in[each.key] == 1 || length(local.sources[each.key]) != 1 ||
        (local.ways_to_sign_in[each.key] == 0 && contains(local.sources[each.key], "git"))
      )
      error_message = <<-EOT
        Configuration "${each.key}" needs exactly one way to sign in: an entry in credentials, local_auth_reference, or blob.managed_identity_client_id. Only a Git source may have none.
        For a blob, the simplest is the kubelet's client ID: give managed_identity_client_id the cluster's kubelet_identity[0].client_id, and let that identity read the container.
      EOT
    }
  }
}
