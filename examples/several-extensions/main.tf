variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

module "flux" {
  source = "../.."

  name           = "flux"
  cluster_id     = var.cluster_id
  extension_type = "microsoft.flux"
}

module "dapr" {
  source = "../.."

  name           = "dapr"
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.Dapr"
  namespaces     = { release_namespace = "dapr-system" }

  depends_on = [module.flux.id]
}

module "app_configuration" {
  source = "../.."

  name           = "appconfigurationkubernetesprovider"
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.AppConfiguration"
  namespaces     = { release_namespace = "azappconfig-system" }

  depends_on = [module.dapr.id]
}

output "namespaces" {
  description = "Namespace of each extension."
  value = {
    for extension in [module.flux, module.dapr, module.app_configuration] : extension.name => extension.installs_into_namespace
  }
}
