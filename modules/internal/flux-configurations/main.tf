# Gives Flux configurations their exact type, and finds what is wrong with them.

locals {
  kinds = ["git", "bucket", "blob", "oci", "key_vault_credentials"]

  # Without what is empty, and without the fields that the caller does not take.
  sources = {
    for name, c in var.configurations : name => {
      for kind, has_field in local.source_has_field[name] :
      kind => { for field, value in c[kind] : field => value if has_field[field] && !contains(var.foreign_fields, field) }
    }
  }

  cleaned = {
    for name, c in var.configurations : name => {
      for field, value in merge(c, local.sources[name]) : field => value
      if try(local.source_is_given[name][field], local.written[name].has_field[field]) && !contains(var.foreign_fields, field)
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
    ] if !local.has[name].unknown_kustomizations
  ])

  substitute_from = flatten([
    for k in local.kustomizations : [
      for i, from in k.typed.substitute_from : {
        at    = "${k.at}substitute_from[${i}]."
        given = [for given in k.given.substitute_from : given][i]
        typed = from
      }
    ] if !local.kustomization_has[k.at].unknown_substitute_from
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
              {
                at    = "${var.paths[name]}${kind}.${part}."
                given = try(source[part], null)
                typed = try(c[kind][part], null)
              } if contains(["oci", "key_vault_credentials"], kind)
            ],
            [
              for part in ["private_key"] :
              {
                at    = "${var.paths[name]}${kind}.github_app.${part}."
                given = try(source.github_app[part], null)
                typed = try(c[kind].github_app[part], null)
              } if kind == "key_vault_credentials"
            ],
          ] if contains(keys(local.sources[name]), kind)
        ],
        [
          for i, identity in local.identities[name] :
          {
            at    = "${var.paths[name]}oci.verification.oidc_identities[${i}]."
            given = [for given in var.configurations[name].oci.verification.oidc_identities : given][i]
            typed = identity
          }
        ],
      ]
    ],
  ])

  # None, if their number is unknown at plan.
  identities = {
    for name, c in local.configurations :
    name => local.has[name].no_known_identities ? [] : nonsensitive(c.oci.verification.oidc_identities)
  }
}

module "inputs" {
  source = "../inputs"

  texts = concat(local.source_texts, local.verification_texts, local.kustomization_texts)
  objects = [
    for o in local.objects : { at = o.at, given = o.given, fields = try(nonsensitive(setsubtract(keys(o.typed), var.foreign_fields)), []) }
  ]
}
