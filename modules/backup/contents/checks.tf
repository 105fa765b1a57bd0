# The names that Velero may refuse, each with its section of ../../internal/inputs/formats.yaml. What is unknown at plan is passed over.

locals {
  lists       = ["included_namespaces", "excluded_namespaces", "included_resource_types", "excluded_resource_types", "label_selectors"]
  known_lists = { for field, is_unknown in local.list_is_unknown : field => is_unknown ? [] : nonsensitive(var.contents[field]) }

  # By index.
  names = {
    for field, names in local.known_lists : field => { for i, name in names : i => nonsensitive(name) if !local.name_is_unknown[field][i] }
  }

  included = {
    for kind in ["namespaces", "resource_types"] : kind => {
      for name in toset(compact(values(local.names["included_${kind}"]))) : name => true
    }
  }

  # Terraform converts a list of objects in time that grows with its square, so a plain name is left out here.
  texts = flatten([
    [
      for field in ["included_namespaces", "excluded_namespaces"] : [
        for i, name in local.names[field] : { kind = "namespace", at = "contents.${field}[${i}]", text = name }
        if !can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", name))
      ]
    ],
    [
      for kind, included in local.included : [
        for i, name in local.names["excluded_${kind}"] :
        { kind = name == "*" ? "exclusion" : "also_included", at = "contents.excluded_${kind}[${i}]", text = name }
        if name == "*" || can(included[name])
      ]
    ],
    [for i, selector in local.names.label_selectors : { kind = "label_selector", at = "contents.label_selectors[${i}]", text = selector }],
  ])
}
