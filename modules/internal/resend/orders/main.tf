# Two records hold the time of the plan that first saw the text of a resend.

# Written before the targets, so it outlasts a destroy that Azure refuses. A text that comes with an adoption may be old, and gets no time.
resource "terraform_data" "order_seen" {
  for_each = toset(keys(var.orders))

  input            = nonsensitive(var.adopting) ? "" : plantimestamp()
  triggers_replace = var.orders[each.key].text

  depends_on = [var.first_attempts]

  lifecycle {
    ignore_changes = [input]
  }
}

# Written after the targets, so if one of them fails, the order is still new in the next plan. State format 7 has more text after the time.
resource "terraform_data" "order" {
  for_each = toset(keys(var.orders))

  input            = plantimestamp()
  triggers_replace = var.orders[each.key].text

  depends_on = [var.ids]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  recorded = {
    for label, _ in var.orders : label => try("${terraform_data.order[label].input} ${terraform_data.order_seen[label].input}", "")
  }

  order_times = { for label, text in local.recorded : label => split(" ", text) if !local.lacks_record[label] }
}
