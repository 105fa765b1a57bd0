# The tests for a value that is unknown at plan.

locals {
  is_unknown      = can([index([], jsonencode(var.contents)), true][1])
  list_is_unknown = { for field in local.lists : field => can([index([], length(var.contents[field])), true][1]) }
  name_is_unknown = { for field, names in local.known_lists : field => [for name in names : can([index([], name), true][1])] }
}
