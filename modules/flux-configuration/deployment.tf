# The time of the last plan that had to send the contents. The deployment is keyed by it, so
# one that failed is missing from the state, and each apply tries it again.
resource "terraform_data" "contents" {
  input = plantimestamp()

  # What a reviewer reads, flat so that a change is one line. "azure" is always "", but is unknown, which
  # replaces the record, in a plan that creates the configuration or finds that it differs from the call.
  triggers_replace = merge(
    { for field, value in local.c : field => value if !contains(["git", "oci", "bucket", "blob", "kustomizations"], field) },
    merge([for kind in ["git", "oci"] : { for field, value in merge({}, local.c[kind]) : "${kind}.${field}" => value }]...),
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
  }
}

locals {
  # Azure encodes the secret. SSH refuses a key that lacks its last line break.
  secret_expressions = {
    httpsKey      = "parameters('httpsKey')"
    sshPrivateKey = "if(endsWith(parameters('sshPrivateKey'), '\n'), parameters('sshPrivateKey'), concat(parameters('sshPrivateKey'), '\n'))"
  }
  with_secret = [
    for key, _ in local.secret : "union(parameters('properties'), createObject('configurationProtectedSettings', createObject('${key}', base64(${local.secret_expressions[key]}))))"
  ]

  # A PUT may wipe a credential that it leaves out, and only Azure knows whether it holds one. A call that
  # signs in another way needs none. An OCI source can hold one only if it was made elsewhere.
  signs_in         = local.c.local_auth_reference != null || try(coalesce(local.c.git.provider, "Generic") != "Generic", !var.adopting)
  keeps_credential = nonsensitive(!local.signs_in && !try(contains(var.checks.ignore, "unmanaged_setting"), false))
  would_wipe       = "Azure holds a credential that the call lacks, and this change could wipe it. Nothing was sent. Give it as key_vault_credentials. To drop it, apply once with unmanaged_setting in checks.ignore."
  held_secrets     = "tryGet(reference(parameters('id'), '${local.api_version}'), 'configurationProtectedSettings')"
  without_secret   = local.keeps_credential ? "if(empty(${local.held_secrets}), parameters('properties'), fail('${local.would_wipe}'))" : "parameters('properties')"

  api_version = "2025-04-01"

  # The provider's own limit is three hours.
  waits_long = timecmp(timeadd(plantimestamp(), lower(var.wait_for_sync)), timeadd(plantimestamp(), "2h30m")) > 0
}

module "deployment" {
  source = "../internal/deployment"

  kind       = { type = "Microsoft.KubernetesConfiguration/fluxConfigurations", api_version = local.api_version }
  located_by = [local.cluster_id]
  timeout    = local.waits_long ? "${lower(var.wait_for_sync)}30m" : null # Terraform adds the two up
  parameters = { this = jsonencode(merge(local.secret, { properties = { value = local.properties } })) }

  # The time is unknown if -refresh-only finds no record.
  targets = {
    for since in can([index([], terraform_data.contents.input), true][1]) ? [] : terraform_data.contents.input[*] : "this" => {
      id       = "${local.held.cluster_id}/providers/Microsoft.KubernetesConfiguration/fluxConfigurations/${local.held.name}${substr(local.held.id, 0, 0)}" # a mock provider makes up its own
      record   = since
      title    = "${local.id_parts[8]} ${nonsensitive(issensitive(var.name) ? "sensitive" : var.name)}"
      location = var.location

      members         = { properties = try(local.with_secret[0], local.without_secret) }
      parameter_types = merge({ properties = "secureObject" }, { for name, _ in local.secret : name => "secureString" })

      # Azure takes 50 tags. They hold no value, since Azure's may be one that the call had marked sensitive.
      tags = { for i, path in keys(local.differences) : path => local.differences[path] if i < 50 }
    }
  }
}
