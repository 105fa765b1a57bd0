# An order is a caller's resend. Its record holds the time of the plan that first saw the text, and a digest of each change of
# release in that plan.

locals {
  has_text = { for label, order in var.orders : label => nonsensitive(can([lower(order.text), true][1])) }
  orders   = { for label, order in var.orders : label => order if local.has_text[label] }

  changes = {
    for label, order in local.orders : label => { for target, change in order.changes : target => nonsensitive(substr(sha1(lower(change)), 0, 8)) }
  }
}

resource "terraform_data" "order" {
  for_each = toset(keys(local.orders))

  input            = join(" ", [plantimestamp()], sort(toset(values(local.changes[each.key]))))
  triggers_replace = local.orders[each.key].text

  # If one of them fails, the order is still new in the next plan.
  depends_on = [var.ids]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  # Unknown if an import or -refresh-only finds no record.
  lacks_record = { for label, _ in local.orders : label => can([index([], try(terraform_data.order[label].input, "")), true][1]) }
  recorded     = { for label, _ in local.orders : label => local.lacks_record[label] ? [] : split(" ", try(terraform_data.order[label].input, "")) }

  # An order stands in its own plan, and in each retry of an upgrade that came with it.
  ordered = flatten([
    for label, order in local.orders : contains(local.recorded[label], plantimestamp()) ? order.targets : [
      for target, change in local.changes[label] : target if contains(local.recorded[label], change)
    ]
  ])
}
