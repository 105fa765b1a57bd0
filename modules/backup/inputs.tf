# Gives the inputs of type any their exact types and their other forms.

module "schedule" {
  source = "./schedule"

  schedule = var.schedule
  held     = local.first_policy_exists ? local.first_policy : null
}

module "contents" {
  source = "./contents"

  contents     = var.contents
  held         = try(local.held.backup_datasource_parameters[0], null)
  has_instance = local.has_instance
}

locals {
  schedule = module.schedule.typed
  contents = module.contents.typed
}
