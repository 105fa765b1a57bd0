output "template" {
  description = "The template as JSON. It is sensitive only to keep plans short."
  value       = sensitive(jsonencode(local.template)) # Terraform 1.9 passes on only this mark
  sensitive   = true
}

output "deployments" {
  description = "By label, a `name` that ends in the plan's time, so that a retry does not meet its failed attempt, and the `parameters` that say where to deploy."
  value = {
    for label, cluster in var.clusters : label => {
      name = "${local.names[label]}-${formatdate("YYYYMMDDhhmmss", plantimestamp())}"

      parameters = {
        subscription = { value = cluster.subscription }
        group        = { value = cluster.group }
        deployment   = { value = local.names[label] }
        cluster      = { value = "Microsoft.ContainerService/managedClusters/${cluster.name}" }
        name         = { value = var.resource.name }
      }
    }
  }
}
