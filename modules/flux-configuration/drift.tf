# Compares the call with what azurerm reads back: the suspension, the kustomizations and a Git source, but no OCI source.

locals {
  held     = azurerm_kubernetes_flux_configuration.this
  held_git = one(local.held.git_repository)

  # Azure's, under the call's names. The provider gives 0 for a number that Azure left to its default.
  held_kustomizations = {
    for k in nonsensitive(local.held.kustomizations) :
    k.name => merge(
      k,
      {
        wait_enabled    = k.wait
        substitute      = try(k.post_build[0].substitute, null)
        substitute_from = try(k.post_build[0].substitute_from, [])
      },
    )
  }

  # Each side as text, by path, with Azure's defaults and spellings taken out.
  kustomization_texts = [
    for kustomizations in [local.held_kustomizations, local.c.kustomizations] : {
      for name, k in kustomizations : "kustomizations.${name}" => merge(
        { for field in ["garbage_collection_enabled", "recreating_enabled", "wait_enabled"] : field => tostring(k[field]) },
        {
          for field in ["sync_interval_in_seconds", "retry_interval_in_seconds", "timeout_in_seconds"] :
          field => tostring(k[field] == 0 ? 600 : k[field])
        },
        {
          path       = replace(try(coalesce(k.path), ""), "/^\\.?/|^\\.$|/$/", "")
          depends_on = try(join(", ", sort(k.depends_on)), "")
          substitute = sensitive(jsonencode(merge({}, k.substitute)))
          substitute_from = join(
            ", ",
            [for from in k.substitute_from : "${lower(from.kind)} ${from.name}${from.optional ? " (optional)" : ""}"],
          )
        },
      )
    }
  ]

  # The call's Git source under azurerm's names.
  asked_git = nonsensitive(local.c.git == null) ? null : merge(local.c.git, {
    ssh_known_hosts_base64   = local.properties.gitRepository.sshKnownHosts
    https_ca_cert_base64     = local.properties.gitRepository.httpsCACert
    provider                 = local.git_provider
    local_auth_reference     = local.git_auth_reference
    sync_interval_in_seconds = local.c.sync_interval_in_seconds
    timeout_in_seconds       = local.c.timeout_in_seconds
  })

  git_texts = [
    for git in [local.held_git, local.asked_git] : {
      for git in git[*] : "git" => merge(
        {
          for field in ["reference_type", "reference_value", "https_user", "local_auth_reference"] : field => try(coalesce(git[field]), "")
        },
        { for field in ["sync_interval_in_seconds", "timeout_in_seconds"] : field => tostring(git[field] == 0 ? 600 : git[field]) },
        { for field in ["ssh_known_hosts", "https_ca_cert"] : field => sensitive(try(coalesce(git["${field}_base64"]), "")) },
        { url = sensitive(git.url), provider = can(local.held_git.provider) ? lower(coalesce(git.provider, "generic")) : "" }, # azurerm reads it from 4.37
      )
    }
  ]

  in_azure = merge(
    local.kustomization_texts[0],
    local.git_texts[0],
    { for kind in ["bucket", "blob_storage"] : kind => {} if length(local.held[kind]) > 0 },
  )
  in_call = merge(local.kustomization_texts[1], local.git_texts[1])

  # How each path differs, without its value.
  differences = nonsensitive(
    try(local.held_git.url, "") == local.placeholder_url
    ) ? { placeholder = "not yet replaced" } : nonsensitive(merge(
      { for part in setsubtract(keys(local.in_azure), keys(local.in_call)) : part => "only in Azure" },
      { for part in setsubtract(keys(local.in_call), keys(local.in_azure)) : part => "missing in Azure" },
      {
        for held in [local.held.continuous_reconciliation_enabled] : "continuous_reconciliation_enabled" => "differs in Azure"
        if held != local.c.continuous_reconciliation_enabled
      },
      merge([
        for part in setintersection(keys(local.in_azure), keys(local.in_call)) : {
          for field, asked in local.in_call[part] : "${part}.${field}" => "differs in Azure" if local.in_azure[part][field] != asked
        }
      ]...),
  ))

  # Azure's values, for an adoption to copy. One is left out if the call's is sensitive or empty.
  held_values = nonsensitive(merge([
    for part in setintersection(keys(local.in_azure), keys(local.in_call)) : {
      for field, asked in local.in_call[part] :
      "${part}.${field}" => nonsensitive("\"${local.in_azure[part][field]}\" in Azure") if nonsensitive(!issensitive(asked) && asked != "")
    }
  ]...))
}
