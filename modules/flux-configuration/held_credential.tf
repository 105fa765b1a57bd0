# A PUT may wipe a credential that it leaves out. Azure returns no credential, but the refresh shows signs of one.

locals {
  # A call that signs in another way needs no credential. An OCI source can hold one only if it was made elsewhere.
  signs_in = (
    length(local.secret) > 0 || local.c.local_auth_reference != null ||
    try(coalesce(local.c.git.provider, "Generic") != "Generic", !var.adopting)
  )
  may_drop_it = nonsensitive(local.signs_in || try(contains(var.checks.ignore, "unmanaged_setting"), false))

  held_auth_reference = nonsensitive(try(coalesce(local.held_git.local_auth_reference), ""))
  held_over_ssh       = nonsensitive(can(regex("^(ssh://|[^/]+@)", local.held_git.url))) && local.held_auth_reference == ""
  held_has_user       = nonsensitive(try(coalesce(local.held_git.https_user), "") != "")

  holds_credential = local.held_has_user || (local.held_over_ssh && nonsensitive(var.adopting))
  may_hold_credential = (
    local.held_over_ssh || endswith(local.held_auth_reference, "-protected-parameters") ||
    length(local.held.bucket) + length(local.held.blob_storage) > 0 ||
    nonsensitive(var.adopting)
  )

  would_wipe = "Azure holds a credential that the call lacks, and this change could wipe it. Nothing was sent. Give it as key_vault_credentials. To drop it, apply once with unmanaged_setting in checks.ignore."
  wipes      = local.holds_credential && !local.may_drop_it

  # ARM refuses to read a Failed configuration, so the template looks only if there may be something to find.
  looks_first  = local.may_hold_credential && !local.may_drop_it
  held_secrets = "tryGet(reference(parameters('id'), '${local.kind.api_version}'), 'configurationProtectedSettings')"
  without_secret = (
    local.looks_first
    ? "if(empty(${local.held_secrets}), parameters('properties'), fail('${local.would_wipe}'))"
    : "parameters('properties')"
  )
}
