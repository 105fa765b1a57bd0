# Gives the inputs of type any their exact types, and lists the keys that belong to the caller.

module "types" {
  source = "./types"

  root_application = var.root_application
  sso              = var.sso
  target_clusters  = var.target_clusters
  this_cluster     = var.this_cluster
}

locals {
  given_keys = nonsensitive(concat([for key, is_given in local.is_given : key if is_given], keys(var.configuration_protected_settings)))

  # Azure may hold these for someone else, so they count as the caller's.
  ignored_keys = nonsensitive(try(compact(var.checks.ignore), []))
}
