# Takes one chart's values out of an umbrella chart's file, as Helm hands them to that subchart.

locals {
  has_subchart = nonsensitive(var.subchart != null)
  decoded      = [for json in local.documents : jsondecode(json) if json != "null" && local.has_subchart]

  own_values = [for document in local.decoded : jsonencode(document[var.subchart]) if can(keys(document[var.subchart]))]

  # The umbrella's globals win over those below the subchart.
  globals = [for document in local.decoded : jsonencode({ global = document.global }) if can(keys(document.global))]

  chart_documents = local.has_subchart ? concat(local.own_values, local.globals) : [for json in local.documents : json if json != "null"]

  top_keys = sort(toset(flatten([for document in local.decoded : keys(document)])))
  dropped  = [for key in local.top_keys : key if !contains(["global", var.subchart], key)]

  lacks_subchart = local.has_subchart && length(local.own_values) == 0
}
