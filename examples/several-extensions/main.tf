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

module "extension" {
  source = "../.."

  for_each = {
    dapr                               = { type = "Microsoft.Dapr", namespace = "dapr-system" }
    appconfigurationkubernetesprovider = { type = "Microsoft.AppConfiguration", namespace = "azappconfig-system" }
  }

  name           = each.key
  cluster_id     = var.cluster_id
  extension_type = each.value.type
  namespaces     = { release_namespace = each.value.namespace }

  depends_on = [module.flux]
}

output "namespaces" {
  description = "Namespace of each extension."
  value       = { for name, extension in merge(module.extension, { flux = module.flux }) : name => extension.installs_into_namespace }
}
