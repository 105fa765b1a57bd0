locals {
  namespace_given = local.namespaces.release_namespace != null || local.namespaces.target_namespace != null

  extension = {
    # From the state, whose letter case stays when the call's changes.
    id_parts = split("/", azurerm_kubernetes_cluster_extension.this.cluster_id)

    # The provider writes "" for a value that Azure left out. Outputs say null.
    principal_id = one(compact(azurerm_kubernetes_cluster_extension.this.aks_assigned_identity[*].principal_id))
    release_namespace = (
      local.namespace_given
      ? local.namespaces.release_namespace
      : one(compact([azurerm_kubernetes_cluster_extension.this.release_namespace]))
    )
    target_namespace = (
      local.namespace_given
      ? local.namespaces.target_namespace
      : one(compact([azurerm_kubernetes_cluster_extension.this.target_namespace]))
    )
  }
}

output "id" {
  description = "Resource ID of the extension. What uses it waits for an upgrade too."
  value       = azurerm_kubernetes_cluster_extension.this.id
  depends_on  = [module.upgrade, module.no_deployments]
}

output "name" {
  description = "Name of the extension."
  value       = var.name
}

output "cluster_id" {
  description = "Resource ID of the cluster, spelt as the provider requires."
  value       = azurerm_kubernetes_cluster_extension.this.cluster_id
}

output "cluster_name" {
  description = "Name of the cluster."
  value       = local.extension.id_parts[8]
}

output "cluster_resource_group" {
  description = "Resource group of the cluster."
  value       = local.extension.id_parts[4]
}

output "cluster_subscription_id" {
  description = "Subscription of the cluster."
  value       = local.extension.id_parts[2]
}

output "extension_type" {
  description = "Type of the extension, as given."
  value       = var.extension_type
}

output "current_version" {
  description = "Version that Azure reports as installed. It moves by itself and is not drift."
  value       = local.sends ? module.upgrade[0].versions.this : one(compact([azurerm_kubernetes_cluster_extension.this.current_version]))
}

output "extension_version" {
  description = "The pinned version as given, else null."
  value       = local.pin
}

output "release_train" {
  description = "The train as given, else null."
  value       = try(var.release.release_train, null)
}

output "version_is_pinned" {
  description = "Whether the call pins a version."
  value       = local.pin != null
}

output "auto_upgrade_minor_version_effective" {
  description = "Whether Azure installs minor and patch releases by itself: true unless pinned."
  value       = local.pin == null
}

output "release_train_effective" {
  description = "The train followed: `Stable` when nothing is set, null when pinned."
  value       = local.pin == null ? local.train : null
}

output "follows_the_preview_train" {
  description = "Whether the extension follows the Preview train."
  value       = lower(local.release) == "preview"
}

output "release_namespace" {
  description = "Namespace of a cluster-scoped extension, else null."
  value       = local.extension.release_namespace
}

output "target_namespace" {
  description = "Namespace of a namespace-scoped extension, else null."
  value       = local.extension.target_namespace
}

output "implied_installation_scope" {
  description = "`cluster` or `namespace`. Known at plan when a namespace is given."
  value       = local.extension.target_namespace == null ? "cluster" : "namespace"
}

output "installs_into_namespace" {
  description = "The namespace, whichever the scope. Known at plan when given, otherwise what Azure chose."
  value       = local.extension.target_namespace == null ? local.extension.release_namespace : local.extension.target_namespace
}

output "configuration_settings" {
  description = "The public settings as given, without those that are null."
  value       = local.settings
}

output "configuration_setting_keys" {
  description = "Keys of the public settings, sorted."
  value       = nonsensitive(sort(keys(local.settings)))
}

output "configuration_setting_count" {
  description = "Number of public settings."
  value       = nonsensitive(length(local.settings))
}

output "unmanaged_setting_keys" {
  description = "Public keys that Azure holds and the call does not, sorted. Known after an apply that changes the extension."
  value = (
    data.azurerm_client_config.after_apply.id == "" ? [] :
    sort(nonsensitive(setsubtract(keys(local.kept), keys(var.configuration_protected_settings))))
  )
}

output "has_protected_settings" {
  description = "Whether the call has protected settings."
  value       = nonsensitive(length(var.configuration_protected_settings)) > 0
}

output "protected_setting_count" {
  description = "Number of protected settings."
  value       = nonsensitive(length(var.configuration_protected_settings))
}

output "uses_marketplace_plan" {
  description = "Whether the extension is bought through a Marketplace plan."
  value       = nonsensitive(var.plan != null)
}

output "plan_identifier" {
  description = "The Marketplace plan as `publisher/product/name`, else null."
  value       = nonsensitive(var.plan == null) ? null : "${var.plan.publisher}/${var.plan.product}/${var.plan.name}"
}

output "aks_assigned_identity_principal_id" {
  description = "Principal ID of the identity that AKS gave the extension, else null."
  value       = local.extension.principal_id
}

output "has_aks_assigned_identity" {
  description = "Whether AKS gave the extension an identity."
  value       = local.extension.principal_id != null
}

output "findings" {
  description = "What is probably wrong with the call, as a list of `{ rule, message }`. Known at plan."
  value       = module.catalog.findings
}

output "arm_resource_type" {
  description = "ARM type of an extension, for Azure Policy and Resource Graph."
  value       = yamldecode(file("${path.module}/modules/internal/kinds.yaml")).extension.type
}

output "required_resource_provider" {
  description = "Resource provider to register in the cluster's subscription."
  value       = "Microsoft.KubernetesConfiguration"
}

output "required_rbac_actions" {
  description = "Actions that Terraform's identity needs on the cluster, ready for a custom role."
  value = [
    "Microsoft.KubernetesConfiguration/extensions/read",
    "Microsoft.KubernetesConfiguration/extensions/write",
    "Microsoft.KubernetesConfiguration/extensions/delete",
    "Microsoft.KubernetesConfiguration/extensions/operations/read",
  ]
}

output "inputs_that_force_replacement" {
  description = "Inputs that only a reinstall can change."
  value       = ["name", "cluster_id", "extension_type", "namespaces", "plan"]
}

output "settings_are_interpreted_by_the_extension_not_validated_by_azure" {
  description = "A notice for reviewers about settings."
  value       = "Azure stores any settings key and hands it to the extension, so a key that the extension does not read is ignored without an error."
}

output "secure_by_default_applies_partly_here_and_this_is_where" {
  description = "A notice for reviewers about defaults."
  value       = "By default the extension takes patches from the Stable train and protected settings stay out of plan output, but they are kept in the state, and what the extension may do in the cluster is its publisher's choice."
}
