locals {
  # The provider writes "" for a value that Azure left out. Outputs say null.
  extensions = {
    for key, extension in azurerm_kubernetes_cluster_extension.this : key => {
      id              = extension.id
      current_version = one(compact([extension.current_version]))
      principal_id    = one(compact(extension.aks_assigned_identity[*].principal_id))
      namespace       = local.given_namespace != null ? local.given_namespace : one(compact([extension.release_namespace, extension.target_namespace]))
    }
  }

  given_namespace = one(compact(values(var.namespaces)))
}

output "extensions" {
  description = "`id`, `current_version`, `principal_id` and `namespace` of each extension, by cluster key. An absent value is null."
  value       = local.extensions

  precondition {
    condition     = length(local.unapproved_reinstalls) == 0
    error_message = local.guard_message
  }

  precondition {
    condition     = length(local.mismatches) == 0
    error_message = <<-EOT
      The extension in Azure is not the one that this call describes. Azure holds:
        ${nonsensitive(join("\n  ", local.mismatches))}
      To keep it, correct the call and, if the state lists this module's terraform_data.moves, remove that with "terraform state rm". To reinstall it as the call describes, apply with -replace.
    EOT
  }

  precondition {
    condition     = local.check_level != "error" || local.unmanaged_text == ""
    error_message = local.unmanaged_message
  }
}

output "cluster_keys_by_current_version" {
  description = "Cluster keys, sorted, under the version that Azure reports. A cluster that reports none is left out."
  value       = { for key, extension in local.extensions : extension.current_version => key... if extension.current_version != null }
}

output "findings" {
  description = "What is probably wrong with the call, as a list of `{ rule, message }`. Known at plan."
  value       = module.catalog.findings
}
