# Gives the inputs of type any their exact types.

module "types" {
  source = "./types"

  sso             = var.sso
  target_clusters = var.target_clusters
  this_cluster    = var.this_cluster
}
