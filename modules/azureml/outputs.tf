output "id" {
  description = "Resource ID of the extension."
  value       = module.extension.id

  # The rules that span inputs. Only the Azure CLI checks them, and Azure would fail late.
  precondition {
    condition     = var.training_enabled || var.inference != null
    error_message = "Azure ML needs training or inference. Set training_enabled = true, or give inference, or both."
  }

  precondition {
    condition     = var.inference == null || local.insecure || local.has_pem || local.secret_name != null
    error_message = "inference needs a certificate. Give tls or inference.tls_secret_name, or for a test cluster set inference.insecure_connections_enabled = true."
  }

  precondition {
    condition     = !(local.has_pem && local.secret_name != null)
    error_message = "tls and inference.tls_secret_name are both set, and the Secret would be ignored. Remove one."
  }

  precondition {
    condition     = (var.inference != null && !local.insecure) || !(local.has_pem || local.secret_name != null)
    error_message = "A certificate is given but would not be used, because inference is off or allows insecure connections. Remove the certificate, or turn on inference over TLS."
  }

  precondition {
    condition     = length(setintersection(keys(local.settings), keys(local.protected_settings))) == 0
    error_message = "A protected setting is also a public one, whether given by you or derived by this module. Keep it in one map."
  }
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
  value       = module.extension.findings
}

output "cluster_id" {
  description = "Resource ID of the cluster, to attach to a workspace. What uses it waits for the extension."
  value       = module.extension.cluster_id
}
