# Without an output, Terraform 1.9 drops this module from an apply, and crashes on a depends_on that names it.
output "refusals" {
  description = "Always empty, since a refusal fails the plan."
  value       = terraform_data.refusal[*].id
}
