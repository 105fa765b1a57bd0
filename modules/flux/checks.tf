# The configurations wait for these rules and the extension does not, so that a
# configuration can name something that is itself made after the extension.

locals {
  source_of = { for name, c in var.configurations : name => nonsensitive(c.git != null ? "git" : c.bucket != null ? "bucket" : "blob") }

  # The fields that each entry of credentials has. That much is not a secret. An unknown value counts.
  given = {
    for name in nonsensitive(keys(var.credentials)) :
    name => nonsensitive([for field, value in var.credentials[name] : field if can([regex("(?s).", value), true][1])])
  }

  has_credentials = can([keys(local.given)[0], true][1]) # also if the names are unknown

  credentials_for = {
    for name, fields in local.given :
    name => contains(fields, "bucket_access_key") ? "bucket" : contains(fields, "https_user") || contains(fields, "ssh_private_key") ? "git" : "blob"
  }

  ways_to_sign_in = {
    for name, c in var.configurations : name => nonsensitive(length([
      for given in [can(local.given[name]), c.local_auth_reference != null, try(c.blob.managed_identity_client_id != null, false)] : true if given
    ]))
  }
}

resource "terraform_data" "rules" {
  count = local.has_credentials ? 1 : 0

  lifecycle {
    precondition {
      condition     = alltrue([for name, source in local.credentials_for : try(local.source_of[name], "") == source])
      error_message = "credentials has an entry that matches no configuration, by name or by kind of source. The configurations are: ${jsonencode(local.source_of)}."
    }
  }
}

locals {
  urls = { for name, c in var.configurations : name => nonsensitive(one(concat(c.git[*].url, c.bucket[*].url))) if local.source_of[name] != "blob" }

  # A URL that is unknown at plan is given the benefit of the doubt.
  known_urls = { for name, url in local.urls : name => url if !can([index([], url), true][1]) }

  uses_ssh = {
    for name, c in var.configurations :
    name => contains(lookup(local.given, name, []), "ssh_private_key") || can([regex("(?s).", c.git.ssh_known_hosts), true][1])
  }

  findings = concat(
    [
      for name, url in local.known_urls : {
        rule    = "credential_mismatch"
        message = "Configuration \"${name}\" has an SSH key or known hosts, which its http(s) URL will not use. Give an ssh:// URL, or sign in with https_user and https_key."
      } if can(regex("(?i)^https?://", url)) && local.uses_ssh[name]
    ],
    [
      for name, url in local.known_urls : {
        rule    = "credential_mismatch"
        message = "Configuration \"${name}\" has https_user and https_key, which its SSH URL will not use. Give an https:// URL, or sign in with ssh_private_key."
      } if !can(regex("(?i)^https?://", url)) && contains(lookup(local.given, name, []), "https_user")
    ],
    [
      for name, url in local.known_urls : {
        rule    = "secret_in_url"
        message = "Configuration \"${name}\" has a password in its URL, which plans print and anyone who can read the configuration can see. Move it to credentials, and rotate it."
      } if can(regex("^\\w+://[^/@:]*:[^/@]+@", url))
    ],
  )
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = local.findings
}

module "rotation" {
  source = "../internal/rotation"

  has_secrets  = local.has_credentials
  secrets      = jsonencode({ for name, fields in local.given : name => [for field in fields : var.credentials[name][field]] })
  resource_ids = [for configuration in azurerm_kubernetes_flux_configuration.this : configuration.id]
  installed_at = [for record in terraform_data.guarded : record.triggers_replace]

  # Nothing is attempted if these fail.
  depends_on = [module.extension, module.report, terraform_data.rules]
}

module "report_after_apply" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = module.rotation.findings
}
