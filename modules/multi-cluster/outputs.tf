locals {
  given_namespace = one(compact([local.namespaces.release_namespace, local.namespaces.target_namespace]))

  # The provider writes "" for a value that Azure left out. Outputs say null.
  extensions = {
    for key, extension in local.held : key => {
      id           = extension.id
      principal_id = one(compact(extension.aks_assigned_identity[*].principal_id))
      namespace = (
        local.given_namespace != null
        ? local.given_namespace
        : try(coalesce(extension.release_namespace, extension.target_namespace), null)
      )

      current_version = local.sends[key] ? module.upgrade.versions[key] : one(compact([extension.current_version]))
    }
  }
}

output "extensions" {
  description = "`id`, `current_version`, `principal_id` and `namespace` of each extension, by cluster key. An absent value is null. What uses it waits for upgrades too."
  value       = local.extensions

  # So that a -target on whatever uses it is guarded too.
  depends_on = [module.guard, module.upgrade, module.no_deployments]
}

output "cluster_keys_by_current_version" {
  description = "Cluster keys, sorted, under the version that Azure reports. A cluster that reports none is left out."
  value       = { for key, extension in local.extensions : extension.current_version => key... if extension.current_version != null }
  depends_on  = [module.guard]
}

output "findings" {
  description = "What is probably wrong with the call, as a list of `{ rule, message }`. Known at plan."
  value       = module.report.findings
}
