locals {
  # Sensitive or not, a ring's name appears in messages.
  ring_of = { for key, cluster in var.clusters : key => nonsensitive(coalesce(cluster.ring, "default")) }

  # try() and lookup() would make a whole release unknown if one field were.
  # terraform_data.replace refuses a ring that does not exist.
  ring_releases = { for name, ring in var.rings : name => { pin = ring.extension_version, train = coalesce(ring.release_train, "Stable") } }
  releases = {
    for key, cluster in var.clusters : key => (
      nonsensitive(cluster.ring != null && contains(keys(var.rings), local.ring_of[key]))
      ? local.ring_releases[local.ring_of[key]]
      : { pin = var.release.extension_version, train = coalesce(var.release.release_train, "Stable") }
    )
  }

  # Each ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  id_parts = { for key, cluster in var.clusters : key => split("/", cluster.cluster_id) }

  installs = {
    for key, cluster in var.clusters : key => {
      cluster_id = "/subscriptions/${local.id_parts[key][2]}/resourceGroups/${local.id_parts[key][4]}/providers/Microsoft.ContainerService/managedClusters/${local.id_parts[key][8]}"
      pin        = local.releases[key].pin
      train      = local.releases[key].train

      # Leaves out null values. "value != null" would make the whole map unknown if one value were.
      settings = { for name, value in merge(var.configuration_settings, cluster.configuration_settings) : name => value if can([lower(value), true][1]) }
    }
  }
}

resource "azurerm_kubernetes_cluster_extension" "this" {
  # A plain reference, because Terraform evaluates this again for every instance.
  for_each = local.installs

  name           = var.name
  cluster_id     = each.value.cluster_id
  extension_type = var.extension_type

  version           = each.value.pin
  release_train     = each.value.pin == null ? each.value.train : null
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

  depends_on = [module.resend.attempt_ids]

  # As in the root module, but the conditions are in guard.tf, because each one here would copy all the instances.
  lifecycle {
    ignore_changes       = [name, cluster_id, extension_type, version, release_train, release_namespace, target_namespace, plan]
    replace_triggered_by = [terraform_data.replace.input[each.key][0]]
  }
}

locals {
  # What Azure holds. Under -refresh-only and import, the state can have keys that the call no longer has.
  held = { for key, extension in azurerm_kubernetes_cluster_extension.this : key => extension if can([local.ring_of[key], true][1]) }

  # An ID is unknown only in an install.
  installed  = { for key, extension in local.held : key => extension if !can([index([], extension.id), true][1]) }
  installing = setsubtract(keys(local.held), keys(local.installed))
}
