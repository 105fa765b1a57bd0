# The time of the last plan that had to send the contents. The deployment is keyed by it, so
# one that failed is missing from the state, and each apply tries it again.
resource "terraform_data" "contents" {
  input = plantimestamp()

  # What a reviewer reads, flat so that a change is one line. "azure" is always "", but is unknown, which
  # replaces the record, in a plan that creates the configuration or finds that it differs from the call.
  triggers_replace = merge(
    { for field, value in local.c : field => value if !contains(["git", "oci", "bucket", "blob", "kustomizations"], field) },
    merge([for kind in ["git", "oci"] : { for field, value in merge({}, local.c[kind]) : "${kind}.${field}" => value }]...),
    local.recorded_credentials,
    { for name, k in local.c.kustomizations : "kustomizations.${name}" => k },
    { wait_for_sync = var.wait_for_sync, azure = substr(length(local.differences) > 0 ? timestamp() : local.held.id, 0, 0) },
  )

  depends_on = [module.guard]

  lifecycle {
    ignore_changes = [input]

    precondition {
      condition     = !var.adopting || length(local.differences) == 0
      error_message = <<-EOT
        The Flux configuration "${local.label}" would be changed, and adopting is on. It differs from the call in:
          ${join("\n  ", [for path, how in local.differences : "${path}: ${lookup(local.held_values, path, how)}"])}
        Describe it in the call as Azure holds it, and make your changes in a later apply.
      EOT
    }

    precondition {
      condition     = !local.wipes
      error_message = local.would_wipe
    }
  }
}

locals {
  kind = yamldecode(file("${path.module}/../internal/kinds.yaml")).flux_configuration

  # The provider's own limit is three hours.
  waits_long = timecmp(timeadd(plantimestamp(), lower(var.wait_for_sync)), timeadd(plantimestamp(), "2h30m")) > 0
}

module "deployment" {
  source = "../internal/deployment"

  kind       = "flux_configuration"
  located_by = [local.cluster_id]
  timeout    = local.waits_long ? "${lower(var.wait_for_sync)}30m" : null # Terraform adds the two up
  parameters = {
    this = jsonencode(merge(local.secret, { properties = { value = local.properties }, app = { value = local.app_settings } }))
  }

  targets = {
    for since in local.record_is_unknown ? [] : terraform_data.contents.input[*] : "this" => {
      id       = "${local.held.cluster_id}/providers/${local.kind.type}/${local.held.name}${substr(local.held.id, 0, 0)}" # a mock provider makes up its own
      record   = since
      title    = "${local.id_parts[8]} ${nonsensitive(issensitive(var.name) ? "sensitive" : var.name)}"
      location = var.location

      members = { properties = length(local.secret) > 0 ? local.with_secret : local.without_secret }
      parameter_types = merge(
        { properties = "secureObject", app = "secureObject" },
        { for name, _ in local.secret : name => "secureString" },
      )

      # Azure takes 50 tags. They hold no value, since Azure's may be one that the call had marked sensitive.
      tags = { for i, path in keys(local.differences) : path => local.differences[path] if i < 50 }
    }
  }
}
