# The tests for a value that is unknown at plan.

locals {
  # As if an import or -refresh-only finds no record.
  lacks_record = { for name, _ in var.wanted : name => can([index([], try(terraform_data.kept[name].input, false)), true][1]) }

  is_created = { for name, _ in var.wanted : name => can([index([], try(terraform_data.kept[name].id, "")), true][1]) }
}
