output "findings" {
  description = "One finding if the last apply that changed the secrets did not finish."

  # A first secret that came with a failed install is not lost: the apply after the import sends it.
  value = [
    for plan in module.unknown[*].is : {
      rule    = "unsent_secret"
      message = <<-EOT
        The last apply that changed a secret did not finish. Azure may still hold the old value, and no plan will send the new one. As a warning this is gone after the next apply. To send it, run these for the resource whose update failed. They reinstall nothing.
          terraform state rm <its address> <this call's address>.module.rotation
          terraform import <its address> <its Resource ID>
          terraform apply
      EOT
    }
    if plan.changes.sent && !plan.changes.attempted && !plan.creates.a_resource && !(
      plan.creates.sent && anytrue([for time in var.installed_at : time == one(terraform_data.salt[*].input)])
    )
  ]
}
