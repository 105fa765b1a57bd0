variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

variable "key_vault_id" {
  description = "Resource ID of the Key Vault that holds Dapr's certificates."
  type        = string
}

data "azurerm_key_vault_secret" "dapr" {
  for_each = {
    "dapr_sentry.tls.root.certPEM"   = "dapr-root-certificate"
    "dapr_sentry.tls.issuer.certPEM" = "dapr-issuer-certificate"
    "dapr_sentry.tls.issuer.keyPEM"  = "dapr-issuer-key"
  }

  name         = each.value
  key_vault_id = var.key_vault_id
}

module "dapr" {
  source = "../.."

  name           = "dapr"
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.Dapr"
  release        = { release_train = "stable" }

  configuration_settings = {
    "global.clusterType"         = "managedclusters"
    "dapr_operator.replicaCount" = 2
  }

  configuration_protected_settings = { for key, secret in data.azurerm_key_vault_secret.dapr : key => secret.value }
}

output "protected_setting_count" {
  description = "Number of protected settings sent."
  value       = module.dapr.protected_setting_count
}
