# The extension ignores every change that would reinstall it, and main.tf refuses a call that differs
# from Azure. The two records here let a reinstall through when prevent_replacement is off.

locals {
  # What Azure cannot change in place. A call that names no namespace takes any.
  asked = merge(
    { name = var.name, cluster_id = local.cluster_id, extension_type = var.extension_type },
    { for field, namespace in local.namespaces : field => namespace if local.names_namespace[field] },
    { for field in ["name", "product", "publisher", "promotion_code", "version"] : "plan.${field}" => try(coalesce(var.plan[field]), "") },
  )
  fixed = { for field, value in local.asked : field => local.is_unknown[field] ? "(unknown until apply)" : value }

  # The messages of the conditions in main.tf.
  refusals = {
    differs = <<-EOT
      The extension in Azure differs from the call, and only a reinstall could change that.
      %s
      To keep it, give the call Azure's value. If a value is unknown, first apply what it comes from, with -target.
      To reinstall it and lose what it holds, apply with -replace='<call>.azurerm_kubernetes_cluster_extension.this'. In a ready module, <call> ends in .module.extension. A new name, cluster or type also passes with prevent_replacement = false.
      In a ready module, that switch also replaces what belongs to the old one: Flux's configurations, or Backup's roles and, for a new cluster, its instance, first policy and trusted access. For Backup, follow "Replace a running cluster" in its README instead, or "Restore" if the cluster was lost.
    EOT

    release_is_unknown = "release is unknown until apply, so the plan cannot tell whether to upgrade the extension. Write it as a literal or a variable, or first apply what it comes from, with -target."
    not_adopted        = "The extension would be installed or reinstalled, and adopting is on. Check the address and the ID in your import or moved block."
  }
}

# Follows the name, the cluster and the type. A new namespace or plan may be the one that Azure already holds.
resource "terraform_data" "identity" {
  input = nonsensitive(sha1(lower("${var.name} ${var.cluster_id} ${var.extension_type}")))

  # When the call first tried to install, for module.resend.
  triggers_replace = plantimestamp()

  lifecycle {
    ignore_changes = [triggers_replace]

    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }
  }
}

module "canary" {
  source = "./modules/internal/canary"
}

# The list always ends up empty. It is unknown, which reinstalls the extension, only in a plan that updates the identity
# with the guard off.
resource "terraform_data" "replace" {
  input = compact([
    local.is_new_or_undecided ? "" :
    nonsensitive(var.prevent_replacement || var.adopting) ? "" : substr(terraform_data.identity.output, 0, 0),
  ])

  depends_on = [module.canary]
}
