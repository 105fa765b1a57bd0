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
  findings = concat(module.configurations.findings, module.credentials.findings)
}

module "resend" {
  source = "../internal/resend"

  secrets      = { for name, _ in local.configurations : name => sensitive(try(local.credentials[name], {})) }
  resource_ids = [for configuration in azurerm_kubernetes_flux_configuration.this : configuration.id]
}

locals {
  # Credentials that came with the first attempt to create a configuration are not lost: its retry or its import sends them.
  unsent = [for name, since in module.resend.unsent_since : name if since == "" ? false : since != terraform_data.identity[name].triggers_replace]
}

module "report_after_apply" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks

  findings = [
    for name in local.unsent : {
      rule    = "unsent_secret"
      message = "The last apply that changed the credentials of \"${name}\" did not finish, so Azure may still hold the old ones, and no plan will send the new ones. Give new credentials. Or apply once with any other edit of that configuration, such as timeout_in_seconds = 601, and with \"unsent_secret\" in checks.ignore."
    }
  ]
}

resource "terraform_data" "after_apply" {
  count = can([keys(local.given)[0], true][1]) ? 1 : 0 # also if the names are unknown

  lifecycle {
    precondition {
      condition     = module.report_after_apply.verdict.passed
      error_message = module.report_after_apply.verdict.message
    }
  }
}
