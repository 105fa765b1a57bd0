# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

locals {
  # Unknown if an import or -refresh-only finds no record.
  lacks_record = { for label, text in local.recorded : label => can([index([], text), true][1]) }
}
