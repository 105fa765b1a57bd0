# Azure keeps a key that is removed. So once the module has sent the key of its objects, or the keys of the token, it goes on
# sending the same keys.

locals {
  wants = { objects = local.has_targets || local.has_this_cluster || local.has_application, targets = local.has_targets }
}

resource "terraform_data" "wants" {
  input = local.wants
}

# True from the first plan that wants it. Only such a plan replaces the record.
resource "terraform_data" "kept" {
  for_each = local.wants

  input            = each.value
  triggers_replace = each.value ? substr(jsonencode(terraform_data.wants.output), 0, 0) : ""

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # As if an import or -refresh-only finds no record.
  lacks_record = { for what, _ in local.wants : what => can([index([], try(terraform_data.kept[what].input, false)), true][1]) }
  has_had      = { for what, wants in local.wants : what => wants || local.lacks_record[what] ? wants : try(terraform_data.kept[what].input, false) }

  own_indexes = flatten([for key in concat(local.given_keys, local.ignored_keys) : [for match in regexall("^extraObjects\\[(\\d+)\\]", key) : tonumber(match[0])]])
}

# The first element of extraObjects that the caller did not use or ignore then.
resource "terraform_data" "objects_index" {
  count = local.has_had.objects ? 1 : 0

  input = min(setsubtract(range(length(toset(local.own_indexes)) + 1), local.own_indexes)...)

  lifecycle {
    ignore_changes = [input]
  }
}

# Chosen once. State format 6 has mounted a file of this name, which its clusters still read while a resend drops them.
resource "terraform_data" "token_file" {
  count = local.has_had.targets ? 1 : 0

  input = "token-${substr(sha1(join(" ", local.target_names)), 0, 8)}"

  lifecycle {
    ignore_changes = [input]
  }
}
