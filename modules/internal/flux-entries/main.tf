# Empty means absent. coalesce() fails for null and "", and passes a value that is unknown at plan.

locals {
  sources = {
    for name, c in var.configurations : name => {
      for kind, source in c : kind => { for field, value in source : field => value if can([coalesce(value), true][1]) }
      if contains(["git", "bucket", "blob", "oci", "key_vault_credentials"], kind) && can([keys(source), true][1])
    }
  }

  cleaned = {
    for name, c in var.configurations : name => merge(
      { for field, value in c : field => value if can([coalesce(value), true][1]) },
      { for kind, source in local.sources[name] : kind => [source, null][can([keys(source)[0], true][1]) ? 0 : 1] },
    )
  }
}

module "types" {
  source         = "../flux-entries-types"
  configurations = local.cleaned
}

locals {
  # can([index([], x), true][1]) is true if x is unknown at plan. Such a map or list is passed over.
  kustomizations = flatten([
    for name, c in module.types.configurations : [
      for key, k in c.kustomizations : {
        key   = key
        among = "${var.paths[name]}kustomizations"
        at    = "${var.paths[name]}kustomizations[\"${key}\"]."
        given = var.configurations[name].kustomizations[key]
        typed = k
      }
    ] if !can([index([], length(c.kustomizations)), true][1])
  ])

  substitute_from = flatten([
    for k in local.kustomizations : [
      for i, from in k.typed.substitute_from : { kind = "substitute_from", at = "${k.at}substitute_from[${i}].", given = [for given in k.given.substitute_from : given][i], typed = from }
    ] if !can([index([], length(k.typed.substitute_from)), true][1])
  ])

  waits_for = {
    for k in local.kustomizations : k.at => [for other in nonsensitive(k.typed.depends_on) : "${k.among}[\"${nonsensitive(other)}\"]."]
    if !can([index(["[]"], jsonencode(k.typed.depends_on)), true][1])
  }
}

module "cycles" {
  source = "../cycles"
  count  = nonsensitive(length(local.waits_for) > 1) ? 1 : 0

  edges = local.waits_for
}
