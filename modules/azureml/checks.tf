# The rules that span inputs. Only the Azure CLI checks them, and Azure would fail
# late. The install waits for this record, so no -target skips them.
resource "terraform_data" "rules" {
  lifecycle {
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
      condition = length(setintersection(
        [for key, value in local.settings : key if value != null],
        keys(local.protected_settings),
      )) == 0
      error_message = "A protected setting is also a public one. Keep it in one map."
    }
  }
}
