# Gives the inputs their exact types.

module "configurations" {
  source = "../internal/flux-configurations"

  configurations = var.configurations
  paths          = { for name, _ in var.configurations : name => "configurations[\"${name}\"]." }
  foreign_fields = ["oci", "key_vault_credentials", "https_user", "https_ca_cert"]
  credentials    = local.credentials
  ignore         = try(var.checks.ignore, null)
  lacks_identity = !nonsensitive(can([index([false], local.identities_are_off), true][1]))
}

locals {
  configurations = module.configurations.configurations

  # A key that is protected, or unknown at plan, may well turn an identity on.
  identities_are_off = try(lower(local.settings["workloadIdentity.enable"]), "") == "false" && try(lower(local.settings["useKubeletIdentity"]), "") != "true"

  # The fields that each entry of credentials has. That much is not a secret. An unknown value counts.
  given = {
    for name, fields in nonsensitive({
      for name, c in var.credentials : name => [for field, value in nonsensitive(c) : field if can([coalesce(value), true][1])] if can([keys(c), true][1])
    }) : name => fields if can([fields[0], true][1])
  }
  credentials = { for name, fields in local.given : name => { for field in fields : field => var.credentials[name][field] } }
}
