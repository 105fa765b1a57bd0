# Gives the clusters their exact type, and works out what each one is sent.

module "types" {
  source   = "./types"
  clusters = var.clusters
}

locals {
  clusters = module.types.clusters
  namespaces = {
    release_namespace = try(var.namespaces.release_namespace, null)
    target_namespace  = try(var.namespaces.target_namespace, null)
  }

  # Sensitive or not, a ring's name appears in messages.
  ring_of = { for key, cluster in local.clusters : key => nonsensitive(coalesce(cluster.ring, "default")) }

  # The releases by ring, and under "" for a cluster in none. terraform_data.replace refuses a ring that does not exist.
  releases = {
    for name, release in merge(var.rings, { "" = var.release }) : name => {
      pin   = try(release.extension_version, null)
      train = try(coalesce(release.release_train), "Stable")
    }
  }
  release_of = {
    for key, cluster in local.clusters :
    key => nonsensitive(cluster.ring != null && contains(keys(var.rings), local.ring_of[key])) ? local.ring_of[key] : ""
  }

  # Each ID is rebuilt from its parts because Azure prints "resourcegroups", which the provider refuses.
  id_parts = { for key, cluster in local.clusters : key => split("/", cluster.cluster_id) }

  # Unmarked here and marked again where they are used: Terraform copies a marked map whole each time that a cluster reads it.
  own_secrets = nonsensitive(var.cluster_protected_settings)

  merged_settings = { for key, cluster in local.clusters : key => merge(var.configuration_settings, cluster.configuration_settings) }

  installs = {
    for key, cluster in local.clusters : key => {
      cluster_id = "/subscriptions/${local.id_parts[key][2]}/resourceGroups/${local.id_parts[key][4]}/providers/Microsoft.ContainerService/managedClusters/${local.id_parts[key][8]}"
      pin        = local.releases[local.release_of[key]].pin
      train      = local.releases[local.release_of[key]].train

      own_secrets = local.has_own_secrets[key] ? local.own_secrets[key] : {}
      settings    = { for name, value in local.merged_settings[key] : name => value if local.has_value[key][name] }
    }
  }
}
