# Reads the type's file, and runs the rules on the call. A value that is unknown at plan passes every rule.
#
# Terraform pays for every local of every call. So the rules about settings are
# a module that exists only when the call needs them.

locals {
  type = nonsensitive(lower(var.extension_type))

  # README.md describes the fields. A type that has no file has none.
  entry = try(jsondecode(file("${path.module}/types/${regex("^[\\w.-]+$", local.type)}.json")), {})
}

module "setting_rules" {
  source = "./settings"
  count  = local.has_keys ? 1 : 0

  type           = local.type
  entry          = local.entry
  settings       = var.settings
  protected_keys = var.protected_keys
  ignore         = var.ignore
}
