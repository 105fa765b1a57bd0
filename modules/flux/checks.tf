# What is wrong with the configurations and their credentials. The record replace, in guard.tf, refuses the plan for it.

locals {
  sources = {
    for name, c in local.configurations : name => [for kind in ["git", "bucket", "blob"] : kind if nonsensitive(c[kind] != null)]
  }

  long_names = { for name, c in local.configurations : name => nonsensitive([for key in keys(c.kustomizations) : key if length(key) > 30]) }

  credentials_are_whole = nonsensitive(alltrue([
    for fields in local.given : contains(
      [
        "https_key https_user",
        "https_ca_cert https_key https_user",
        "ssh_private_key",
        "bucket_access_key bucket_secret_key",
        "blob_account_key",
        "blob_sas_token",
      ],
      join(" ", fields),
    )
  ]))

  ways_to_sign_in = {
    for name, c in local.configurations : name => nonsensitive(length([
      for given in [
        can(local.given[name]),
        c.local_auth_reference != null,
        try(c.blob.managed_identity_client_id != null, false),
      ] : true if given
    ]))
  }
}

module "inputs" {
  source = "../internal/inputs"

  objects = [{ at = "workload_identity.", given = var.workload_identity, fields = module.identity.fields }]
  texts = flatten([
    # None, if the whole map is unknown at plan.
    for name in local.credentials_are_unknown ? [] : keys(local.given) : [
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

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = concat(module.configurations.findings, module.inputs.findings)
}
