# Azure keeps a key that is removed. So once the module has sent the key of its objects, or the keys of the token, it goes on
# sending the same keys.

module "once" {
  source = "../internal/once"

  wanted          = { objects = local.has_targets || local.has_this_cluster || local.has_application, targets = local.has_targets }
  resting_trigger = ""
}

# State format 7 has these here.
moved {
  from = terraform_data.wants
  to   = module.once.terraform_data.wants
}

moved {
  from = terraform_data.kept
  to   = module.once.terraform_data.kept
}

locals {
  own_indexes = flatten([
    for key in concat(local.given_keys, local.ignored_keys) : [for match in regexall("^extraObjects\\[(\\d+)\\]", key) : tonumber(match[0])]
  ])
}

# The first element of extraObjects that the caller did not use or ignore then.
resource "terraform_data" "objects_index" {
  count = module.once.had.objects ? 1 : 0

  input = min(setsubtract(range(length(toset(local.own_indexes)) + 1), local.own_indexes)...)

  lifecycle {
    ignore_changes = [input]
  }
}

# Chosen once. State format 6 has mounted a file of this name, which its clusters still read while a resend drops them.
resource "terraform_data" "token_file" {
  count = module.once.had.targets ? 1 : 0

  input = "token-${substr(sha1(join(" ", local.target_names)), 0, 8)}"

  lifecycle {
    ignore_changes = [input]
  }
}
