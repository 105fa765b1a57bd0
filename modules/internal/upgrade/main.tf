locals {
  trains = { for label, e in var.extensions : label => e.version == null ? e.train : e.upgrade.release_train }

  steps = { for label, e in var.extensions : label => nonsensitive(lower(join(" ", compact([e.upgrade.from_version, "to", e.version, local.trains[label]])))) }

  # State format: a finished upgrade under another key would run again. A step that is
  # unknown at plan gets a key all the same, so that a precondition can explain.
  deployment_keys = { for label, step in local.steps : label => can([index([], step), true][1]) ? label : "${label}: ${step}" }

  release_namespace = var.namespaces.target_namespace == null ? try(coalesce(var.namespaces.release_namespace, var.usual_namespace), null) : null

  scope = merge(
    { for namespace in compact([local.release_namespace]) : "cluster" => { releaseNamespace = namespace } },
    { for namespace in compact([var.namespaces.target_namespace]) : "namespace" => { targetNamespace = namespace } },
  )

  # Has Azure read the scope from the installed extension. Terraform cannot pass it, since the extension waits for the deployment.
  scope_in_azure = "createObject('scope', reference(concat('/subscriptions/', parameters('subscription'), '/resourceGroups/', parameters('group'), '/providers/', parameters('cluster'), '/providers/Microsoft.KubernetesConfiguration/extensions/', parameters('name')), '2024-11-01').scope)"

  # Empty unless the call has a Marketplace plan.
  plan = {
    for member in nonsensitive(var.plan == null) ? [] : ["plan"] :
    member => { value = { for field, value in var.plan : replace(field, "_code", "Code") => value if value != null } }
  }

  properties = {
    for label, e in var.extensions : label => {
      extensionType           = var.extension_type
      autoUpgradeMinorVersion = e.version == null
      version                 = e.version
      releaseTrain            = local.trains[label]
      scope                   = length(local.scope) == 0 ? null : local.scope
      configurationSettings   = e.settings

      # An empty map could wipe the secrets of an adopted extension.
      configurationProtectedSettings = length(var.protected_settings[label]) == 0 ? null : var.protected_settings[label]
    }
  }
}

module "deployment" {
  source = "../deployment"

  resource = { type = "extensions", api_version = "2024-11-01", name = var.name, prefix = "aks-extension" }
  clusters = { for label, e in var.extensions : label => e.cluster }
  members  = merge({ properties = length(local.scope) == 0 ? local.scope_in_azure : null }, { for member, _ in local.plan : member => null })
}

locals {
  deployments = module.deployment.deployments
}

resource "azurerm_subscription_template_deployment" "this" {
  for_each = { for label, key in local.deployment_keys : key => label }

  name             = local.deployments[each.value].name
  location         = var.extensions[each.value].upgrade.location
  template_content = module.deployment.template

  parameters_content = sensitive(jsonencode(merge(local.deployments[each.value].parameters, local.plan, {
    properties = { value = { for field, value in local.properties[each.value] : field => value if value != null } }
  })))

  # What a reviewer reads.
  tags = { upgrade = "${var.extensions[each.value].cluster.name}: ${local.steps[each.value]}" }

  dynamic "timeouts" {
    for_each = var.timeout[*]

    content {
      create = timeouts.value
    }
  }

  lifecycle {
    # It runs once. Azure never returns a secure parameter, so a comparison would always differ.
    ignore_changes = all

    precondition {
      condition     = each.key != each.value
      error_message = "An upgrade needs its versions and train at plan, and one of them is unknown until apply. Write it as a literal or a variable, or first apply what it comes from, with -target."
    }

    precondition {
      condition     = var.extensions[each.value].version != null || var.extensions[each.value].upgrade.release_train == null
      error_message = "An upgrade's release_train says where a pin is looked up, and this release has no pin. To follow a train, put it in the release."
    }
  }
}
