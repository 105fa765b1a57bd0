# Gives the inputs their exact types, and finds what is wrong with them.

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

module "inputs" {
  source = "../internal/inputs"

  objects = [{ at = "workload_identity.", given = var.workload_identity, fields = module.identity.fields }]
  texts = flatten([
    # None, if the whole map is unknown at plan.
    for name in can([index([], length(local.given)), true][1]) ? [] : keys(local.given) : [
      for text in [
        ["certificate", "https_ca_cert", try(local.credentials[name].https_ca_cert, null)],
        ["private_key", "ssh_private_key", try(local.credentials[name].ssh_private_key, null)],
        ["blob_credential", "blob_account_key", contains(local.given[name], "blob_account_key") ? "" : null],
        ["blob_credential", "blob_sas_token", contains(local.given[name], "blob_sas_token") ? "" : null],
        ["decoded_secret", "https_key", try(base64decode(local.credentials[name].https_key), null)],
        ["decoded_secret", "bucket_secret_key", try(base64decode(local.credentials[name].bucket_secret_key), null)],
      ] : { kind = text[0], at = "credentials[\"${name}\"].${text[1]}", text = text[2] }
    ]
  ])
}
