# The inputs as the provider takes them.

locals {
  # The ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  id_parts   = split("/", var.cluster_id)
  cluster_id = "/subscriptions/${local.id_parts[2]}/resourceGroups/${local.id_parts[4]}/providers/Microsoft.ContainerService/managedClusters/${local.id_parts[8]}"

  pin   = try(var.release.extension_version, null)
  train = try(coalesce(var.release.release_train), "Stable")
  namespaces = {
    release_namespace = try(var.namespaces.release_namespace, null)
    target_namespace  = try(var.namespaces.target_namespace, null)
  }

  settings = tomap({ for key, value in var.configuration_settings : key => value if local.has_value[key] })

  # A release is a pin or a train.
  release = coalesce(local.pin, local.train)
}
