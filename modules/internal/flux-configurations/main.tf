# Gives Flux configurations their exact type, and finds what is wrong with them.

locals {
  # Empty means absent. coalesce() fails for null and "", and passes a value that is unknown at plan.
  sources = {
    for name, c in var.configurations : name => {
      for kind, source in c : kind => { for field, value in source : field => value if can([coalesce(value), true][1]) && !contains(var.foreign_fields, field) }
      if contains(["git", "bucket", "blob", "oci", "key_vault_credentials"], kind) && can([keys(source), true][1])
    }
  }

  cleaned = {
    for name, c in var.configurations : name => {
      for field, value in merge(c, { for kind, source in local.sources[name] : kind => [source, null][can([keys(source)[0], true][1]) ? 0 : 1] }) :
      field => value if can([coalesce(value), true][1]) && !contains(var.foreign_fields, field)
    }
  }
}

module "types" {
  source         = "../flux-types"
  configurations = local.cleaned
}

locals {
  configurations = module.types.configurations

  # A map or a list that is unknown at plan is passed over.
  kustomizations = flatten([
    for name, c in local.configurations : [
      for key, k in c.kustomizations : {
        among = "${var.paths[name]}kustomizations"
        at    = "${var.paths[name]}kustomizations[\"${key}\"]."
        given = var.configurations[name].kustomizations[key]
        typed = k
      }
    ] if !can([index([], length(c.kustomizations)), true][1])
  ])

  substitute_from = flatten([
    for k in local.kustomizations : [
      for i, from in k.typed.substitute_from : { at = "${k.at}substitute_from[${i}].", given = [for given in k.given.substitute_from : given][i], typed = from }
    ] if !can([index([], length(k.typed.substitute_from)), true][1])
  ])

  # Every object in the configurations, before and after the conversion.
  objects = flatten([
    local.kustomizations,
    local.substitute_from,
    [
      for name, c in local.configurations : [
        { at = var.paths[name], given = var.configurations[name], typed = c },
        [
          for kind, source in var.configurations[name] : [
            { at = "${var.paths[name]}${kind}.", given = source, typed = c[kind] },
            [
              for part in ["layer_selector", "verification", "https_key", "ssh_private_key", "github_app"] :
              { at = "${var.paths[name]}${kind}.${part}.", given = try(source[part], null), typed = try(c[kind][part], null) } if contains(["oci", "key_vault_credentials"], kind)
            ],
            [
              for part in ["private_key"] :
              { at = "${var.paths[name]}${kind}.github_app.${part}.", given = try(source.github_app[part], null), typed = try(c[kind].github_app[part], null) } if kind == "key_vault_credentials"
            ],
          ] if can([local.sources[name][kind], true][1])
        ],
        [
          for i, identity in local.identities[name] :
          { at = "${var.paths[name]}oci.verification.oidc_identities[${i}].", given = [for given in var.configurations[name].oci.verification.oidc_identities : given][i], typed = identity }
        ],
      ]
    ],
  ])

  # None, if their number is unknown at plan.
  identities = {
    for name, c in local.configurations :
    name => can([index([0], try(length(c.oci.verification.oidc_identities), 0)), true][1]) ? [] : nonsensitive(c.oci.verification.oidc_identities)
  }
}

module "inputs" {
  source = "../inputs"

  texts   = concat(local.source_texts, local.verification_texts, local.kustomization_texts)
  objects = [for o in local.objects : { at = o.at, given = o.given, fields = try(nonsensitive(setsubtract(keys(o.typed), var.foreign_fields)), []) }]
}
