# An order is a caller's resend. Terraform pays for every local of every call, so a call without one leaves the module out.

module "orders" {
  source = "./orders"
  count  = anytrue(values(local.has_text)) ? 1 : 0

  orders         = { for label, order in var.orders : label => order if local.has_text[label] }
  adopting       = var.adopting
  first_attempts = var.first_attempts
  ids            = var.ids
}

# State formats up to 7 have it here.
moved {
  from = terraform_data.order
  to   = module.orders[0].terraform_data.order
}
