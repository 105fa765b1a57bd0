variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

import {
  to = module.dapr.azurerm_kubernetes_cluster_extension.this

  # An import ID does not pass through the module, so its letter case counts.
  id = "${replace(var.cluster_id, "/(?i)/resourcegroups//", "/resourceGroups/")}/providers/Microsoft.KubernetesConfiguration/extensions/dapr"
}

module "dapr" {
  source = "../.."

  name           = "dapr"
  cluster_id     = var.cluster_id
  extension_type = "Microsoft.Dapr"
  release        = { release_train = "Stable" }

  # Fails the plan if the import would lead to a reinstall. Remove it, and the import block, afterwards.
  adopting = true

  # The Azure CLI added this.
  configuration_settings = { "global.clusterType" = "managedclusters" }
}

output "unmanaged_setting_keys" {
  description = "Keys to add to the call."
  value       = module.dapr.unmanaged_setting_keys
}
