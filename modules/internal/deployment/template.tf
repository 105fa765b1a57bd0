# A template holds no input. Every value arrives as a parameter, which Azure does not evaluate, so "[odd]"
# stays text. The history keeps no secure parameter, provided that the nested template is in inner scope.

locals {
  prerequisite_parameters = {
    for label, target in var.targets :
    label => merge(
      [
        for _ in target.prerequisite[*] :
        { prerequisite = { type = "secureObject" }, prerequisiteId = { type = "string" }, prerequisiteName = { type = "string" } }
      ]...
    )
  }

  nested_templates = {
    for label, target in var.targets : label => {
      "$schema"      = "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#"
      contentVersion = "1.0.0.0"

      parameters = merge(
        { for name in ["id", "parent", "name"] : name => { type = "string" } },
        { for member, _ in target.members : member => { type = "secureObject" } },
        local.prerequisite_parameters[label],
      )

      resources = concat([
        for first in target.prerequisite[*] :
        {
          type       = first.type
          apiVersion = local.kind.api_version
          name       = "[parameters('prerequisiteName')]"
          properties = "[parameters('prerequisite')]"
        }
        ], [merge(
          { for _ in target.prerequisite[*] : "dependsOn" => ["[parameters('prerequisiteId')]"] },
          { type = local.kind.type, apiVersion = local.kind.api_version, name = "[parameters('name')]" },
          local.is_below_cluster ? { scope = "[parameters('parent')]" } : {},
          { for member, _ in target.members : member => "[parameters('${member}')]" },
      )])

      outputs = { for expression in target.report[*] : "report" => { type = "object", value = "[${expression}]" } }
    }
  }

  subscription_schema = "https://schema.management.azure.com/schemas/2018-05-01/subscriptionDeploymentTemplate.json#"

  nested_id = "concat('/subscriptions/', parameters('subscription'), '/resourceGroups/', parameters('group'), '/providers/Microsoft.Resources/deployments/', parameters('deployment'))"

  templates = {
    for label, nested in local.nested_templates : label => {
      "$schema"      = local.subscription_schema
      contentVersion = "1.0.0.0"

      parameters = merge(
        { for name in ["id", "parent", "name", "subscription", "group", "deployment"] : name => { type = "string" } },
        { for name, type in var.targets[label].parameter_types : name => { type = type } },
        local.prerequisite_parameters[label],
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
          template                    = nested
          parameters = {
            for name, _ in nested.parameters : name => { value = "[${lookup(var.targets[label].members, name, "parameters('${name}')")}]" }
          }
        }
      }]

      outputs = {
        for name, _ in nested.outputs :
        name => { type = "object", value = "[reference(${local.nested_id}, '2022-09-01').outputs.${name}.value]" }
      }
    }
  }
}
