output "id" {
  description = "Resource ID of the extension."
  value       = module.extension.id
}

output "current_version" {
  description = "Version that Azure reports as installed."
  value       = module.extension.current_version
}

output "namespace" {
  description = "Namespace that the extension runs in."
  value       = module.extension.installs_into_namespace
}

output "findings" {
  description = "What is probably wrong with the call, as a list of `{ rule, message }`."
  value       = concat(module.extension.findings, module.report.findings)
}

output "sso_application" {
  description = "What the Entra application needs: a web `redirect_uri`, and a federated credential for `subject` from the cluster's issuer. Null without `sso`."
  value = (
    local.has_sso
    ? { redirect_uri = "${local.url}/auth/callback", subject = "system:serviceaccount:${var.namespace}:${local.account_names.server}" }
    : null
  )
}

output "aks_assigned_identity_principal_id" {
  description = "Principal ID of the identity that AKS gave the extension, else null."
  value       = module.extension.aks_assigned_identity_principal_id
}
