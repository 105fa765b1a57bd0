output "seen_ids" {
  description = "The targets must wait for these."
  value       = values(terraform_data.order_seen)[*].id
}

output "ordered" {
  description = "The targets whose order is new in this plan."
  value       = flatten([for label, times in local.order_times : var.orders[label].targets if times[0] == plantimestamp()])
}

output "ordered_at" {
  description = "By target, the earlier of its order's two times, or \"\" for a text that came with an adoption."
  value = merge([
    for label, times in local.order_times : { for target in var.orders[label].targets : target => sort([times[0], reverse(times)[0]])[0] }
  ]...)
}
