# Who may sign in, and what they may do.

locals {
  has_sso = nonsensitive(var.sso != null)
  sso     = module.types.sso
  url     = local.has_sso ? trimsuffix(local.sso.url, "/") : null

  # A token names its groups in lower case. The comment keeps the policy from being empty, which could not be sent.
  policy = join("\n", concat(
    ["# Whoever is not named here may do nothing."],
    !local.has_sso ? [] : concat(
      [for id in local.sso.admin_group_ids : "g, ${lower(id)}, role:admin"],
      [for id in local.sso.reader_group_ids : "g, ${lower(id)}, role:readonly"],
      compact([local.sso.extra_policy]),
    ),
  ))

  oidc = !local.has_sso ? null : yamlencode({
    name                   = "Microsoft Entra ID"
    issuer                 = "https://login.microsoftonline.com/${lower(local.sso.tenant_id)}/v2.0"
    clientID               = lower(local.sso.client_id)
    azure                  = { useWorkloadIdentity = true }
    requestedIDTokenClaims = { groups = { essential = true } }
    requestedScopes        = ["openid", "profile", "email"]
  })

  access = {
    "configs.cm.admin\\.enabled"    = coalesce(var.local_admin_enabled, !local.has_sso)
    "configs.rbac.policy\\.default" = "role:none" # no policy grants it anything
    "configs.rbac.policy\\.csv"     = local.policy

    # These have no off value. The root module leaves out a null.
    "configs.cm.url"           = local.url
    "configs.cm.oidc\\.config" = local.oidc
  }
}
