# Terraform drops an unknown field while it converts a value to an object type, before any validation sees it.
# So a nested input is declared as any, and has its exact type one call inside. What the conversion lost is unknown.

locals {
  lost = nonsensitive(flatten([
    for object in var.objects : [
      for field in setsubtract(keys(object.given), object.fields) : { field = field, at = object.at, fields = object.fields }
      if can([lower(jsonencode(object.given[field]) == "null" ? null : ""), true][1])      # a null loses nothing
    ] if !can([index([0], try(length(object.given) * length(object.fields), 0)), true][1]) # unless it is empty, absent or wholly unknown
  ]))

  unknown_fields = [
    for lost in local.lost : {
      rule = "unknown_field"
      message = nonsensitive(join(" ", concat(
        ["${lost.at}${lost.field} is not read."],
        [for hint in yamldecode(file("${path.module}/hints.yaml")) : hint.says if contains(hint.for, lost.field)],
        ["The fields there are: ${join(", ", lost.fields)}."],
      )))
    }
  ]

  formats = yamldecode(file("${path.module}/formats.yaml"))

  wrong_texts = distinct(flatten([
    for given in nonsensitive(var.texts) : [
      for row in local.formats[nonsensitive(given.kind)] : { rule = try(row.rule, "unusable_value"), message = nonsensitive("${given.at} ${row.says}") }
      if can(regex(try(row.matches, ""), given.text)) && !can(regex(row.unless, given.text))
    ] if nonsensitive(can([index([], jsonencode(given)), true][1]) ? false : given.text != null)
  ]))
}

output "findings" {
  description = "The unknown fields, and what is wrong with the texts. No message shows a value."
  value       = concat(local.unknown_fields, local.wrong_texts)
}
