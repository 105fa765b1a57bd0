# How the configuration signs in. Azure fills a secret in from Key Vault, so Terraform only names it.

locals {
  vault = local.c.key_vault_credentials

  has_app = local.in_vault.githubAppPrivateKey

  # The secret in Key Vault, if any, under the name of its protected setting.
  vault_secrets = {
    httpsKey            = local.in_vault.httpsKey ? local.vault.https_key : null
    sshPrivateKey       = local.in_vault.sshPrivateKey ? local.vault.ssh_private_key : null
    githubAppPrivateKey = local.has_app ? local.vault.github_app.private_key : null
  }

  secret = {
    for setting, secret in local.vault_secrets : setting => {
      reference = merge(
        { keyVault = { id = local.vault.key_vault_id }, secretName = secret.name },
        { for version in compact([secret.version]) : "secretVersion" => version },
      )
    } if local.in_vault[setting]
  }

  # Azure makes a Secret of the protected settings that it does not know, and Flux reads an App from that. It then looks for
  # a private CA only there.
  app_settings = !local.has_app ? {} : merge(
    {
      githubAppID             = base64encode(trimspace(local.vault.github_app.app_id))
      githubAppInstallationID = base64encode(trimspace(local.vault.github_app.installation_id))
    },
    { for url in compact([local.vault.github_app.base_url]) : "githubAppBaseURL" => base64encode(url) },
    { for certificate in compact([try(local.c.git.https_ca_cert, null)]) : "ca.crt" => base64encode(certificate) },
  )

  # State format: the record contents compares types too, even a null's, so an App has an entry of its own.
  a_secret = { name = "", version = "" }
  recorded_credentials = merge(
    {
      key_vault_credentials = nonsensitive(local.vault == null) ? null : {
        key_vault_id    = try(local.vault.key_vault_id, "")
        https_key       = try(local.vault.https_key, local.a_secret)
        ssh_private_key = try(local.vault.ssh_private_key, local.a_secret)
      }
    },
    { for key in ["github_app"] : key => local.vault.github_app if local.has_app },
  )

  git_provider       = local.has_app ? "GitHub" : try(local.c.git.provider, null)
  git_auth_reference = local.has_app ? "${var.name}-protected-parameters" : local.c.local_auth_reference
}

locals {
  # The template encodes the secret. SSH refuses a key that lacks its last line break.
  secret_expressions = {
    httpsKey            = "parameters('httpsKey')"
    sshPrivateKey       = "if(endsWith(parameters('sshPrivateKey'), '\n'), parameters('sshPrivateKey'), concat(parameters('sshPrivateKey'), '\n'))"
    githubAppPrivateKey = "parameters('githubAppPrivateKey')"
  }
  encoded_secret = join("", [for setting, _ in local.secret : "'${setting}', base64(${local.secret_expressions[setting]})"])
  with_secret    = "union(parameters('properties'), createObject('configurationProtectedSettings', union(parameters('app'), createObject(${local.encoded_secret}))))"
}
