# Terraform drops an unknown field while it converts a value to an object type, before any validation
# sees it. So a public input is declared as any, and a *-types module holds its exact type.
# The fields that the conversion lost are the unknown ones.

variable "objects" {
  description = "A list of `{ kind, at, given, typed }`: a section of wrong-names.yaml, the start of its fields' paths, and an object before and after the conversion."
  type        = any
  nullable    = false
}

locals {
  # Values become JSON, to be compared and never printed. "?" stands for one that is unknown at plan.
  lost = nonsensitive(flatten([
    for object in var.objects : [
      for field in setsubtract(keys(object.given), keys(object.typed)) : {
        field = field
        path  = "${object.at}${field}"
        given = { for name, value in nonsensitive(object.given) : name => can([index([], jsonencode(value)), true][1]) ? "?" : nonsensitive(jsonencode(value)) }
        typed = { for name, value in nonsensitive(object.typed) : name => can([index([], jsonencode(value)), true][1]) ? "?" : nonsensitive(jsonencode(value)) }

        rows = [
          for row in try(yamldecode(file("${path.module}/wrong-names.yaml"))[object.kind], []) : merge({ names = [], lenient = [], harmless = [], use = "" }, row)
          if contains(flatten([try(row.names, []), try(row.lenient, []), try(row.warned, [])]), field)
        ]
      }
    ] if !can([index([0], try(min(length(object.given), length(object.typed)), 0)), true][1]) # unless it is empty, absent or wholly unknown
  ]))

  errors = flatten([
    for lost in local.lost : [
      for row in lost.rows : "${lost.path} is not read. ${try(row.fix, "Write ${row.use} instead.")}"
      if lost.given[lost.field] != "null" && (contains(row.names, lost.field) || contains(row.lenient, lost.field) && !anytrue([
        contains([for value in concat(["", [], {}], row.harmless) : jsonencode(value)], lost.given[lost.field]),
        lost.given[lost.field] == lookup(lost.typed, row.use, ""),
        lookup(lost.given, row.use, "null") != "null",
      ]))
    ]
  ])

  refused = nonsensitive(length(local.errors) > 0)
}

output "findings" {
  description = "One `unknown_field` for each field that is lost. A known wrong name is an error instead."
  value = [
    for lost in local.lost : {
      rule    = "unknown_field"
      message = nonsensitive("${lost.path} is not read. ${try("${lost.rows[0].fix} ", "")}The fields there are: ${join(", ", keys(lost.typed))}.")
    } if lost.given[lost.field] != "null"
  ]

  precondition {
    condition     = !local.refused
    error_message = nonsensitive(join("\n", local.errors))
  }
}
