# Gives the inputs of type any their exact types, and finds what is wrong with them.

locals {
  # For messages and keys, which must be known at plan.
  label = can([index([], var.name), true][1]) ? "unknown-until-apply" : nonsensitive(var.name)
}

module "entries" {
  source = "../internal/flux-entries"

  paths = { (local.label) = "" }

  configurations = {
    (local.label) = {
      git                               = var.git
      oci                               = var.oci
      key_vault_credentials             = var.key_vault_credentials
      kustomizations                    = var.kustomizations
      namespace                         = var.namespace
      scope                             = var.scope
      continuous_reconciliation_enabled = var.continuous_reconciliation_enabled
      sync_interval_in_seconds          = var.sync_interval_in_seconds
      timeout_in_seconds                = var.timeout_in_seconds
      local_auth_reference              = var.local_auth_reference
    }
  }
}

module "types" {
  source = "../internal/flux-configuration-types"

  git                   = merge({ git = null }, module.entries.cleaned[local.label]).git
  oci                   = merge({ oci = null }, module.entries.cleaned[local.label]).oci
  key_vault_credentials = merge({ key_vault_credentials = null }, module.entries.cleaned[local.label]).key_vault_credentials
}

locals {
  # Every input in its exact type. A source or credential that is absent is null.
  c = merge(module.entries.configurations[local.label], module.types.inputs, {
    git = nonsensitive(module.types.inputs.git == null) ? null : merge(module.entries.configurations[local.label].git, module.types.inputs.git)
  })
}

module "fields" {
  source = "../internal/fields"

  objects = concat(
    [for object in module.entries.objects : object if contains(["kustomization", "substitute_from"], object.kind)],
    [for name, given in { git = var.git, oci = var.oci, key_vault_credentials = var.key_vault_credentials } : { kind = name, at = "${name}.", given = given, typed = local.c[name] }],
    [
      { kind = "layer_selector", at = "oci.layer_selector.", given = try(var.oci.layer_selector, null), typed = try(local.c.oci.layer_selector, null) },
      { kind = "verification", at = "oci.verification.", given = try(var.oci.verification, null), typed = try(local.c.oci.verification, null) },
    ],
    [
      for key in ["https_key", "ssh_private_key"] :
      { kind = "secret", at = "key_vault_credentials.${key}.", given = try(var.key_vault_credentials[key], null), typed = try(local.c.key_vault_credentials[key], null) }
    ],
  )
}

module "formats" {
  source = "../internal/formats"

  texts = concat(module.entries.texts, [
    { kind = "certificate", at = "git.https_ca_cert", text = try(local.c.git.https_ca_cert, null) },
    { kind = "semver", at = "oci.semver", text = try(local.c.oci.semver, null) },
    { kind = "oci_tag", at = "oci.tag", text = try(local.c.oci.tag, null) },
    { kind = "digest", at = "oci.digest", text = try(local.c.oci.digest, null) },
    { kind = "url_with_ssh", at = "git.url", text = can([local.c.key_vault_credentials.ssh_private_key.name, true][1]) ? try(local.c.git.url, null) : null },
    { kind = "url_with_https", at = "git.url", text = can([local.c.key_vault_credentials.https_key.name, true][1]) ? try(local.c.git.url, null) : null },
  ])
}

module "report" {
  source = "../internal/report"

  name     = "Flux (configuration ${local.label})"
  clusters = [local.id_parts[8]]
  checks   = var.checks
  findings = concat(module.fields.findings, module.formats.findings)
}
