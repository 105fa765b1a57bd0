# Gives the inputs of type any their exact types, and finds what is wrong with them.
# A list that is unknown at plan is passed over.

module "types" {
  source = "../internal/types"

  schedule = var.schedule
  contents = var.contents
}

locals {
  schedule = module.types.schedule
  contents = module.types.contents

  selected = {
    for field in ["included_namespaces", "excluded_namespaces", "included_resource_types", "excluded_resource_types"] :
    field => can([index([], length(local.contents[field])), true][1]) ? [] : nonsensitive(local.contents[field])
  }
}

module "inputs" {
  source = "../internal/inputs"

  objects = concat(
    [{ at = "schedule.", given = var.schedule, fields = keys(local.schedule) }, { at = "contents.", given = var.contents, fields = keys(local.contents) }],
    [
      for i, rule in can([index([], length(local.schedule.retention_rules)), true][1]) ? [] : local.schedule.retention_rules :
      { at = "schedule.retention_rules[${i}].", given = [for given in var.schedule.retention_rules : given][i], fields = keys(rule) }
    ],
  )

  texts = flatten([
    for field, names in local.selected : [
      for i, name in names : [
        { kind = "namespace", at = "contents.${field}[${i}]", text = endswith(field, "namespaces") ? name : null },
        [
          for included in startswith(field, "excluded") ? [local.selected[replace(field, "excluded", "included")]] : [] : [
            { kind = "exclusion", at = "contents.${field}[${i}]", text = name },
            { kind = "also_included", at = "contents.${field}[${i}]", text = contains(included, name) ? name : null },
          ]
        ],
      ]
    ]
  ])
}
