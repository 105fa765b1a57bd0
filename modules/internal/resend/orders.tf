# An order is a caller's resend. Two records hold the time of the plan that first saw its text.

locals {
  orders = { for label, order in var.orders : label => order if local.has_text[label] }
}

# Written before the targets, so it outlasts a destroy that Azure refuses. A text that comes with an adoption may be old, and gets no time.
resource "terraform_data" "order_seen" {
  for_each = toset(keys(local.orders))

  input            = nonsensitive(var.adopting) ? "" : plantimestamp()
  triggers_replace = local.orders[each.key].text

  depends_on = [var.first_attempts]

  lifecycle {
    ignore_changes = [input]
  }
}

# Written after the targets, so if one of them fails, the order is still new in the next plan. State format 7 has more text after the time.
resource "terraform_data" "order" {
  for_each = toset(keys(local.orders))

  input            = plantimestamp()
  triggers_replace = local.orders[each.key].text

  depends_on = [var.ids]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  recorded = {
    for label, _ in local.orders : label => try("${terraform_data.order[label].input} ${terraform_data.order_seen[label].input}", "")
  }

  order_times = { for label, text in local.recorded : label => split(" ", text) if !local.lacks_record[label] }

  ordered = flatten([for label, times in local.order_times : local.orders[label].targets if times[0] == plantimestamp()])

  # The earlier time counts, and "" is the earliest.
  ordered_at = merge([
    for label, times in local.order_times : { for target in local.orders[label].targets : target => sort([times[0], reverse(times)[0]])[0] }
  ]...)
}
