# azurerm has no OCI source, no wait and no Key Vault reference. So its resource only creates
# and deletes the configuration, and a deployment sends what the configuration really holds.

locals {
  # The ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  cluster = regex("(?i)^/subscriptions/(?P<subscription>[^/]+)/resourceGroups/(?P<group>[^/]+)/.+/(?P<name>[^/]+)$", var.cluster_id)
}

resource "azurerm_kubernetes_flux_configuration" "this" {
  name       = var.name
  cluster_id = "/subscriptions/${local.cluster.subscription}/resourceGroups/${local.cluster.group}/providers/Microsoft.ContainerService/managedClusters/${local.cluster.name}"
  namespace  = coalesce(local.c.namespace, var.name)
  scope      = local.c.scope

  # A placeholder, suspended so that Flux never fetches it.
  continuous_reconciliation_enabled = false

  git_repository {
    url             = "https://placeholder.invalid/until-the-deployment"
    reference_type  = "branch"
    reference_value = "placeholder"
  }

  kustomizations {
    name = "placeholder"
  }

  depends_on = [module.report]

  lifecycle {
    # Every other argument forces a replacement. An update by azurerm would drop the secret.
    ignore_changes = [continuous_reconciliation_enabled, git_repository, bucket, blob_storage, kustomizations]

    precondition {
      condition     = nonsensitive((local.c.git == null) != (local.c.oci == null))
      error_message = "Configuration \"${local.label}\" needs exactly one source. Give git or oci. For a bucket or a blob container, use modules/flux."
    }

    precondition {
      condition     = nonsensitive(local.c.git == null ? true : can(regex("^(https?://|ssh://|[\\w.-]+@)", local.c.git.url)))
      error_message = "git.url of configuration \"${local.label}\" is not a Git URL. Start it with https://, ssh:// or user@host. An oci:// URL goes in oci.url."
    }

    precondition {
      condition     = nonsensitive(local.c.key_vault_credentials == null || (local.c.oci == null && local.c.local_auth_reference == null))
      error_message = "Configuration \"${local.label}\" cannot use key_vault_credentials, which is for a Git source with no local_auth_reference. Remove one. An OCI source signs in with oci.workload_identity_enabled, oci.service_account_name or local_auth_reference."
    }

    precondition {
      condition     = nonsensitive((try(local.c.git.https_user, null) == null) == (try(local.c.key_vault_credentials.https_key.name, null) == null))
      error_message = "Configuration \"${local.label}\" has only one of git.https_user and key_vault_credentials.https_key. Give both or neither. Most servers take any user with a token, such as \"git\"."
    }

    precondition {
      condition     = !contains(module.formats.findings[*].rule, "credential_mismatch")
      error_message = "In configuration \"${local.label}\", ${join(" ", [for finding in module.formats.findings : finding.message if finding.rule == "credential_mismatch"])}"
    }
  }
}

# What a reviewer reads in a plan. The ID is here so that a configuration
# that was deleted in Azure is filled in again, and not left as the placeholder.
resource "terraform_data" "contents" {
  triggers_replace = { id = azurerm_kubernetes_flux_configuration.this.id, properties = local.properties, secret = local.c.key_vault_credentials }
}

module "deployment" {
  source = "../internal/deployment"

  resource       = { type = "fluxConfigurations", api_version = "2025-04-01", name = var.name, prefix = "flux-configuration" }
  clusters       = { this = local.cluster }
  secure_strings = keys(local.secret)

  # Azure encodes the secret. SSH refuses a key that lacks its last line break.
  members = {
    properties = one([
      for key, _ in local.secret : "createObject('configurationProtectedSettings', createObject('${key}', base64(${
        key == "httpsKey" ? "parameters('${key}')" : "if(endsWith(parameters('${key}'), '\n'), parameters('${key}'), concat(parameters('${key}'), '\n'))"
      })))"
    ])
  }
}

resource "azurerm_subscription_template_deployment" "this" {
  name               = module.deployment.deployments.this.name
  location           = var.location
  template_content   = module.deployment.template
  parameters_content = sensitive(jsonencode(merge(module.deployment.deployments.this.parameters, local.secret, { properties = { value = local.properties } })))
  tags               = { configuration = "${local.cluster.name}: ${var.name}" }

  timeouts {
    create = "${lower(var.wait_for_sync)}30m" # Terraform adds the two up
  }

  depends_on = [module.guard]

  lifecycle {
    # Azure never returns a secure parameter, so a comparison would always differ.
    ignore_changes       = all
    replace_triggered_by = [terraform_data.contents]
  }
}
