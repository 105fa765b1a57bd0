locals {
  # Sensitive or not, a ring's name appears in messages.
  ring_of = { for key, cluster in var.clusters : key => nonsensitive(coalesce(cluster.ring, "default")) }

  # try() and lookup() would make a whole release unknown if one field were.
  # terraform_data.reinstall refuses a ring that does not exist.
  ring_releases = { for name, ring in var.rings : name => { version = ring.extension_version, train = coalesce(ring.release_train, "Stable") } }
  releases = {
    for key, cluster in var.clusters : key => (
      nonsensitive(cluster.ring != null && contains(keys(var.rings), local.ring_of[key]))
      ? local.ring_releases[local.ring_of[key]]
      : { version = var.release.extension_version, train = coalesce(var.release.release_train, "Stable") }
    )
  }

  # Each ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  parts = {
    for key, cluster in var.clusters :
    key => regex("(?i)^/subscriptions/(?P<subscription>[^/]+)/resourceGroups/(?P<group>[^/]+)/.+/(?P<name>[^/]+)$", cluster.cluster_id)
  }

  installs = {
    for key, cluster in var.clusters : key => {
      cluster_id = "/subscriptions/${local.parts[key].subscription}/resourceGroups/${local.parts[key].group}/providers/Microsoft.ContainerService/managedClusters/${local.parts[key].name}"
      version    = local.releases[key].version
      train      = local.releases[key].train

      # Leaves out null values. "value != null" would make the whole map unknown if one value were.
      settings = { for name, value in merge(var.configuration_settings, cluster.configuration_settings) : name => value if can([lower(value), true][1]) }
    }
  }
}

resource "azurerm_kubernetes_cluster_extension" "this" {
  # A plain reference, because Terraform evaluates this again for every instance.
  for_each = local.planned

  name           = var.name
  cluster_id     = each.value.cluster_id
  extension_type = var.extension_type

  version           = each.value.version
  release_train     = each.value.version == null ? each.value.train : null
  release_namespace = var.namespaces.release_namespace
  target_namespace  = var.namespaces.target_namespace

  configuration_settings           = each.value.settings
  configuration_protected_settings = merge(var.configuration_protected_settings, try(var.cluster_protected_settings[each.key], {}))

  dynamic "plan" {
    for_each = nonsensitive(var.plan == null) ? [] : [1]

    content {
      name           = var.plan.name
      product        = var.plan.product
      publisher      = var.plan.publisher
      promotion_code = var.plan.promotion_code
      version        = var.plan.version
    }
  }

  dynamic "timeouts" {
    for_each = var.timeouts[*]

    content {
      create = timeouts.value.create
      read   = timeouts.value.read
      update = timeouts.value.update
      delete = timeouts.value.delete
    }
  }

  # See records.tf. No condition is here, because each would copy all the instances.
  lifecycle {
    ignore_changes       = [extension_type, release_train]
    replace_triggered_by = [terraform_data.reinstall.input[each.key][0], terraform_data.moves.input[each.key]]
  }
}
