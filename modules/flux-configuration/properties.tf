# The call in ARM's words. A null stays in, so that a value that is unknown at plan changes no shape.

locals {
  properties = {
    namespace  = coalesce(local.c.namespace, var.name)
    scope      = local.c.scope
    suspend    = !local.c.continuous_reconciliation_enabled
    sourceKind = nonsensitive(local.c.git == null) ? "OCIRepository" : "GitRepository"

    waitForReconciliation = local.c.continuous_reconciliation_enabled && can(regex("[1-9]", var.wait_for_sync))
    reconciliationWaitDuration = (
      local.c.continuous_reconciliation_enabled && can(regex("[1-9]", var.wait_for_sync))
      ? "PT${upper(var.wait_for_sync)}"
      : null
    )

    gitRepository = nonsensitive(local.c.git == null) ? null : {
      url                   = local.c.git.url
      repositoryRef         = { (nonsensitive(local.c.git.reference_type)) = local.c.git.reference_value }
      provider              = local.git_provider
      sshKnownHosts         = try(base64encode(local.c.git.ssh_known_hosts), null)
      httpsUser             = local.c.git.https_user
      httpsCACert           = local.has_app ? null : try(base64encode(local.c.git.https_ca_cert), null)
      localAuthRef          = local.git_auth_reference
      syncIntervalInSeconds = local.c.sync_interval_in_seconds
      timeoutInSeconds      = local.c.timeout_in_seconds
    }

    ociRepository = nonsensitive(local.c.oci == null) ? null : {
      url                   = local.c.oci.url
      useWorkloadIdentity   = local.c.oci.workload_identity_enabled
      serviceAccountName    = local.c.oci.service_account_name
      insecure              = local.c.oci.insecure_enabled
      localAuthRef          = local.c.local_auth_reference
      syncIntervalInSeconds = local.c.sync_interval_in_seconds
      timeoutInSeconds      = local.c.timeout_in_seconds

      repositoryRef = {
        tag    = local.c.oci.semver == null && local.c.oci.digest == null ? coalesce(local.c.oci.tag, "latest") : local.c.oci.tag
        semver = local.c.oci.semver
        digest = local.c.oci.digest
      }

      layerSelector = nonsensitive(local.c.oci.layer_selector == null) ? null : {
        mediaType = local.c.oci.layer_selector.media_type
        operation = lower(local.c.oci.layer_selector.operation)
      }

      verify = nonsensitive(local.c.oci.verification == null) ? null : {
        provider           = lower(local.c.oci.verification.provider)
        verificationConfig = { for file, key in local.c.oci.verification.keys : file => base64encode(key) }
        matchOidcIdentity  = local.c.oci.verification.oidc_identities
      }
    }

    kustomizations = {
      for name, k in local.c.kustomizations : name => {
        path                   = k.path
        dependsOn              = k.depends_on
        prune                  = k.garbage_collection_enabled
        force                  = k.recreating_enabled
        wait                   = k.wait_enabled
        syncIntervalInSeconds  = k.sync_interval_in_seconds
        retryIntervalInSeconds = k.retry_interval_in_seconds
        timeoutInSeconds       = k.timeout_in_seconds

        postBuild = (
          nonsensitive(length(k.substitute) + length(k.substitute_from) == 0) ? null :
          { substitute = k.substitute, substituteFrom = k.substitute_from }
        )
      }
    }
  }
}
