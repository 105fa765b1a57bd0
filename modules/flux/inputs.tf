# Gives the inputs their exact types.

module "configurations" {
  source = "../internal/flux-configurations"

  configurations = var.configurations
  paths          = { for name, _ in var.configurations : name => "configurations[\"${name}\"]." }
  foreign_fields = ["oci", "key_vault_credentials", "https_user", "https_ca_cert"]
  credentials    = local.credentials
  ignore         = try(var.checks.ignore, null)
  lacks_identity = !local.may_have_identity
}

locals {
  configurations = module.configurations.configurations

  # A key that is protected, or unknown at plan, may well turn an identity on.
  identities_are_off = (
    try(lower(local.settings["workloadIdentity.enable"]), "") == "false" &&
    try(lower(local.settings["useKubeletIdentity"]), "") != "true"
  )


  # The fields that each entry of credentials has.
  fields      = { for name, has_field in local.has_field : name => [for field, is_given in has_field : field if is_given] }
  given       = { for name, fields in local.fields : name => fields if local.is_given[name] }
  credentials = { for name, fields in local.given : name => { for field in fields : field => var.credentials[name][field] } }
}
