variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

module "mongodb" {
  source = "../.."

  name           = "mongodb"
  cluster_id     = var.cluster_id
  extension_type = "Bitnami.MongoDBMain"
  namespaces     = { target_namespace = "mongodb" }

  plan = {
    name      = "main"
    product   = "mongodb-cnab"
    publisher = "bitnami"
  }

  configuration_settings = { replicaCount = 2 }
}

output "plan_identifier" {
  description = "The plan that is bought."
  value       = module.mongodb.plan_identifier
}

output "scope" {
  description = "Scope of the install."
  value       = module.mongodb.implied_installation_scope
}
