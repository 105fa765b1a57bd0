# Backup's contents in their exact type, as ARM takes them, and beside those of the instance in Azure. It has no resources.

locals {
  for_arm = {
    objectType                   = "KubernetesClusterBackupDatasourceParameters"
    snapshotVolumes              = var.contents.volume_snapshots_enabled
    includeClusterScopeResources = var.contents.cluster_scoped_resources_enabled
    includedNamespaces           = var.contents.included_namespaces
    excludedNamespaces           = var.contents.excluded_namespaces
    includedResourceTypes        = var.contents.included_resource_types
    excludedResourceTypes        = var.contents.excluded_resource_types
    labelSelectors               = var.contents.label_selectors
  }

  held = {
    for field, _ in var.contents : field => try(
      var.held[replace(field, "snapshots", "snapshot")],
      endswith(field, "enabled") ? false : null,
    )
  }

  is_sensitive = issensitive(jsonencode(var.contents))

  # Both sides as sorted lists of text, if they can be compared. Letter case counts in a label and in a namespace.
  sides = [
    for contents in [local.held, var.contents] : {
      for field, value in jsondecode(var.has_instance && !local.is_unknown ? nonsensitive(jsonencode(contents)) : "{}") :
      field => sort(toset([for text in compact(flatten([value])) : endswith(field, "types") ? lower(text) : text]))
    }
  ]
  was = local.sides[0]
  now = local.sides[1]

  changed_fields = [for field, values in local.now : field if jsonencode(values) != jsonencode(local.was[field])]
}
