variable "texts" {
  description = "What to compare with formats.yaml: a section of that file, the text's path in the call, and the text. One that is null, or unknown at plan, passes."
  type        = list(object({ kind = string, at = string, text = string }))
  nullable    = false
}

locals {
  formats = yamldecode(file("${path.module}/formats.yaml"))
}

output "findings" {
  description = "What is probably wrong with the texts. No message shows one."
  value = distinct(flatten([
    for given in nonsensitive(var.texts) : [
      for row in local.formats[nonsensitive(given.kind)] : { rule = try(row.rule, "unusable_value"), message = nonsensitive("${given.at} ${row.says}") }
      if can(regex(try(row.matches, ""), given.text)) && !can(regex(row.unless, given.text))
    ] if nonsensitive(can([index([], jsonencode(given)), true][1]) ? false : given.text != null)
  ]))
}
