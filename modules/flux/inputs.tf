# Gives the inputs of type any their exact types, and finds what is wrong with them.

module "entries" {
  source = "../internal/flux-entries"

  configurations = var.configurations
  paths          = { for name, _ in var.configurations : name => "configurations[\"${name}\"]." }
}

module "types" {
  source = "../internal/flux-types"

  controllers = var.controllers
  credentials = { for name, c in var.credentials : name => c if can([keys(c), true][1]) }
}

locals {
  configurations = module.entries.configurations

  # The fields that each entry of credentials has. That much is not a secret. An unknown value counts.
  given = {
    for name, fields in nonsensitive({ for name, c in module.types.credentials : name => [for field, value in nonsensitive(c) : field if can([coalesce(value), true][1])] }) :
    name => fields if can([fields[0], true][1])
  }
  credentials = { for name, _ in local.given : name => module.types.credentials[name] }

  # None, if the whole map is unknown at plan.
  credential_names = can([index([], length(module.types.credentials)), true][1]) ? [] : nonsensitive(keys(module.types.credentials))
}

module "fields" {
  source = "../internal/fields"

  objects = concat(
    module.entries.objects,
    [{ kind = "controllers", at = "controllers.", given = var.controllers, typed = module.types.controllers }],
    [for name in local.credential_names : { kind = "credentials", at = "credentials[\"${name}\"].", given = var.credentials[name], typed = module.types.credentials[name] }],
  )
}

module "formats" {
  source = "../internal/formats"

  texts = flatten([
    module.entries.texts,
    [
      for name, c in local.configurations : [
        { kind = "url_with_ssh", at = "configurations[\"${name}\"].git.url", text = try(contains(local.given[name], "ssh_private_key") ? c.git.url : null, null) },
        { kind = "url_with_https", at = "configurations[\"${name}\"].git.url", text = try(contains(local.given[name], "https_user") ? c.git.url : null, null) },
        { kind = "provider_without_identity", at = "configurations[\"${name}\"].git.provider", text = try(lower(local.settings["workloadIdentity.enable"]) == "true" ? null : c.git.provider, null) },
      ]
    ],
    [
      for name in local.credential_names : [
        { kind = "certificate", at = "credentials[\"${name}\"].https_ca_cert", text = module.types.credentials[name].https_ca_cert },
        [for field in ["https_key", "bucket_secret_key"] : { kind = "decoded_secret", at = "credentials[\"${name}\"].${field}", text = try(base64decode(module.types.credentials[name][field]), null) }],
      ]
    ],
  ])
}
