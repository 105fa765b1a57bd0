# The inputs in their exact types, spelt as the extension takes them.

locals {
  # The slashes keep a short ID from failing here, so that the root module can explain it.
  id_parts   = split("/", "${var.cluster_id}////////")
  cluster_id = "/subscriptions/${local.id_parts[2]}/resourceGroups/${local.id_parts[4]}/providers/Microsoft.ContainerService/managedClusters/${local.id_parts[8]}"

  region = lower(replace(var.location, " ", ""))
  service_type = try(
    { loadbalancer = "loadBalancer", nodeport = "nodePort", clusterip = "clusterIP" }[lower(var.inference.service_type)],
    null,
  )
  internal    = try(tobool(coalesce(var.inference.internal_load_balancer_enabled)), false)
  insecure    = try(tobool(coalesce(var.inference.insecure_connections_enabled)), false)
  router_ha   = try(tobool(coalesce(var.inference.high_availability_enabled)), true)
  secret_name = try(var.inference.tls_secret_name, null)
  has_pem     = nonsensitive(var.tls != null)
}
