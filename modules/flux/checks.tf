# The configurations wait for these rules and the extension does not, so that a
# configuration can name something that is itself made after the extension.

locals {
  sources = { for name, c in local.configurations : name => [for kind in ["git", "bucket", "blob"] : kind if nonsensitive(c[kind] != null)] }

  credentials_are_whole = nonsensitive(alltrue([
    for fields in local.given : contains(
      ["https_key https_user", "https_ca_cert https_key https_user", "ssh_private_key", "bucket_access_key bucket_secret_key", "blob_account_key", "blob_sas_token"],
      join(" ", fields),
    )
  ]))

  ways_to_sign_in = {
    for name, c in local.configurations : name => nonsensitive(length([
      for given in [can(local.given[name]), c.local_auth_reference != null, try(c.blob.managed_identity_client_id != null, false)] : true if given
    ]))
  }
}

resource "terraform_data" "rules" {
  lifecycle {
    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }

    precondition {
      condition     = local.credentials_are_whole
      error_message = "credentials has an entry that is incomplete or of two kinds. Give https_user with https_key (and https_ca_cert if needed), or ssh_private_key, or bucket_access_key with bucket_secret_key, or blob_account_key, or blob_sas_token."
    }

    precondition {
      condition = alltrue([
        for name, fields in local.given :
        contains(try(local.sources[name], []), startswith(fields[0], "bucket") ? "bucket" : startswith(fields[0], "blob") ? "blob" : "git")
      ])
      error_message = "credentials has an entry that matches no configuration, by name or by kind of source. The configurations are: ${jsonencode(local.sources)}."
    }
  }
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = concat(module.configurations.findings, module.inputs.findings)
}
