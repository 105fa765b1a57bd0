# Terraform drops an unknown field while it converts a value to an object type, before any validation sees it.
# So a nested input is declared as any, and has its exact type one call inside. What the conversion lost is unknown.

locals {
  lost = nonsensitive(flatten([
    for i, object in var.objects : [
      for field in setsubtract(keys(object.given), object.fields) :
      { field = field, at = object.at, fields = object.fields, json = jsonencode(object.given[field]) }
    ] if !local.has_no_fields[i]
  ]))

  unknown_fields = [
    for i, lost in local.lost : {
      rule = "unknown_field"
      message = nonsensitive(join(" ", concat(
        ["${lost.at}${lost.field} is not read."],
        [for hint in yamldecode(file("${path.module}/hints.yaml")) : hint.says if contains(hint.for, lost.field)],
        ["The fields there are: ${join(", ", lost.fields)}."],
      )))
    } if local.has_value[i]
  ]

  formats = yamldecode(file("${path.module}/formats.yaml"))

  wrong_texts = distinct(flatten([
    for i, given in nonsensitive(var.texts) : [
      for row in local.formats[nonsensitive(given.kind)] : {
        rule    = try(row.rule, "unusable_value")
        message = nonsensitive("${given.at} ${row.says}")
      }
      if can(regex(try(row.matches, ""), given.text)) && !can(regex(row.unless, given.text))
    ] if nonsensitive(local.text_is_unknown[i] ? false : given.text != null)
  ]))
}

output "findings" {
  description = "The unknown fields, and what is wrong with the texts. No message shows a value."
  value       = concat(local.unknown_fields, local.wrong_texts)
}
