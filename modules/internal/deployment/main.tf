# Builds a template deployment that PUTs one resource below a cluster and waits for it.
# Callers pass the result to azurerm_subscription_template_deployment, whose destroy deletes
# only its entry in the history. The resource-group variant would delete what it deployed.
#
# The template holds no input. Every value arrives as a parameter, which Azure
# does not evaluate, so "[odd]" stays text. The history keeps no secure parameter,
# provided that the nested template is evaluated in inner scope.

locals {
  nested_parameters = merge(
    { cluster = { type = "string" }, name = { type = "string" } },
    { for member, _ in var.members : member => { type = "secureObject" } },
  )

  nested_template = {
    "$schema"      = "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#"
    contentVersion = "1.0.0.0"
    parameters     = local.nested_parameters

    resources = [merge({ for member, _ in var.members : member => "[parameters('${member}')]" }, {
      type       = "Microsoft.KubernetesConfiguration/${var.resource.type}"
      apiVersion = var.resource.api_version
      scope      = "[parameters('cluster')]"
      name       = "[parameters('name')]"
    })]
  }

  template = {
    "$schema"      = "https://schema.management.azure.com/schemas/2018-05-01/subscriptionDeploymentTemplate.json#"
    contentVersion = "1.0.0.0"

    parameters = merge(
      local.nested_parameters,
      { for name in ["subscription", "group", "deployment"] : name => { type = "string" } },
      { for name in var.secure_strings : name => { type = "secureString" } },
    )

    resources = [{
      type           = "Microsoft.Resources/deployments"
      apiVersion     = "2022-09-01"
      name           = "[parameters('deployment')]"
      subscriptionId = "[parameters('subscription')]"
      resourceGroup  = "[parameters('group')]"

      properties = {
        mode                        = "Incremental"
        expressionEvaluationOptions = { scope = "inner" }
        template                    = local.nested_template

        parameters = {
          for name, _ in local.nested_parameters :
          name => { value = try("[union(parameters('${name}'), ${var.members[name]})]", "[parameters('${name}')]") }
        }
      }
    }]
  }

  names = { for label, cluster in var.clusters : label => "${var.resource.prefix}-${substr(sha1(lower(jsonencode([cluster, var.resource.name]))), 0, 12)}" }
}
