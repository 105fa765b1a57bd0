# The record holds the time of the plan that created it, so "input == plantimestamp()" means that the order is new.
resource "terraform_data" "order" {
  for_each = toset([for label, order in var.orders : label if nonsensitive(can([lower(order), true][1]))])

  input            = plantimestamp()
  triggers_replace = var.orders[each.key]

  # If one of them fails, the order still stands in the next plan.
  depends_on = [var.resource_ids]

  lifecycle {
    ignore_changes = [input]
  }
}
