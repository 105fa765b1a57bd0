variable "cluster_id" {
  description = "Resource ID of an existing AKS cluster."
  type        = string
}

module "gadget" {
  source = "../.."

  name           = "inspektor-gadget"
  cluster_id     = var.cluster_id
  extension_type = "microsoft.inspektorgadget"
  release        = { release_train = "preview" }

  configuration_settings = {
    "azureMonitor.enabled"                   = false # true needs Managed Prometheus on the cluster
    "inspektor-gadget.config.daemonLogLevel" = "warning"
  }
}

output "follows_the_preview_train" {
  description = "Whether the agent takes preview releases."
  value       = module.gadget.follows_the_preview_train
}
