# Gives the inputs of type any their exact types, and finds what is wrong with them.

module "types" {
  source = "../internal/types"

  schedule = var.schedule
  contents = var.contents
}

locals {
  schedule = module.types.schedule
  contents = module.types.contents

  # A list that is unknown at plan is passed over.
  lists             = ["included_namespaces", "excluded_namespaces", "included_resource_types", "excluded_resource_types", "label_selectors"]
  list_is_unknown   = { for field in local.lists : field => can([index([], length(local.contents[field])), true][1]) }
  rules_are_unknown = can([index([], length(local.schedule.retention_rules)), true][1])
  selected          = { for field, is_unknown in local.list_is_unknown : field => is_unknown ? [] : nonsensitive(local.contents[field]) }

  # By index, the names that are known at plan.
  is_unknown = { for field, names in local.selected : field => [for name in names : can([index([], name), true][1])] }
  names      = { for field, names in local.selected : field => { for i, name in names : i => nonsensitive(name) if !local.is_unknown[field][i] } }
  included   = { for kind in ["namespaces", "resource_types"] : kind => { for name in toset(compact(values(local.names["included_${kind}"]))) : name => true } }
}

module "inputs" {
  source = "../internal/inputs"

  objects = concat(
    [{ at = "schedule.", given = var.schedule, fields = keys(local.schedule) }, { at = "contents.", given = var.contents, fields = keys(local.contents) }],
    [
      for i, rule in local.rules_are_unknown ? [] : local.schedule.retention_rules :
      { at = "schedule.retention_rules[${i}].", given = [for given in var.schedule.retention_rules : given][i], fields = keys(rule) }
    ],
  )

  # Terraform converts a list of objects in time that grows with its square, so a plain name is left out here.
  texts = flatten([
    [
      for field in ["included_namespaces", "excluded_namespaces"] : [
        for i, name in local.names[field] : { kind = "namespace", at = "contents.${field}[${i}]", text = name } if !can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", name))
      ]
    ],
    [
      for kind, included in local.included : [
        for i, name in local.names["excluded_${kind}"] : { kind = name == "*" ? "exclusion" : "also_included", at = "contents.excluded_${kind}[${i}]", text = name }
        if name == "*" || can(included[name])
      ]
    ],
    [for i, selector in local.names.label_selectors : { kind = "label_selector", at = "contents.label_selectors[${i}]", text = selector }],
  ])
}
