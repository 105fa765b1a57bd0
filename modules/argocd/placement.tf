# Which nodes the pods run on. The chart's global values do not reach Redis with replicas, or its proxy.

locals {
  pod_groups = ["global", "redis-ha", "redis-ha.haproxy"]

  # "Exists" needs no value, which could reach Helm as a boolean.
  placement = merge(flatten([
    for group in local.pod_groups : [
      {
        for label in nonsensitive(keys(var.node_selector)) :
        "${group}.nodeSelector.${replace(label, "/\\\\?\\./", "\\.")}" => var.node_selector[label]
      },
      [
        for i in range(nonsensitive(length(var.tolerated_taints))) :
        { "${group}.tolerations[${i}].key" = var.tolerated_taints[i], "${group}.tolerations[${i}].operator" = "Exists" }
      ],
    ]
  ])...)
}
