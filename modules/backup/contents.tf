# Compares the call's contents and policy with the instance in Azure, and says what an update would change.

locals {
  # Null while there is no instance, or the plan creates it.
  held = local.backs_up && !can([index([], local.instance_id), true][1]) ? one(azurerm_data_protection_backup_instance_kubernetes_cluster.this) : null

  has_instance = can([local.held.id, true][1])
  asked_policy = can([index([], local.policy_id), true][1]) ? "${local.vault_id}/backupPolicies/${local.policy_name}" : local.policy_id # a mock provider makes up its own

  asked_values = merge(local.contents, { policy = local.asked_policy })
  held_values = merge(
    { for field, _ in local.contents : field => try(local.held.backup_datasource_parameters[0][replace(field, "snapshots", "snapshot")], endswith(field, "enabled") ? false : null) },
    { policy = try(local.held.backup_policy_id, null) },
  )

  update_is_unknown = local.has_instance && can([index([], jsonencode(local.asked_values)), true][1])
  is_sensitive      = issensitive(jsonencode(local.contents))

  # Both sides as sorted lists of text, if they can be compared. Letter case counts in a label and in a namespace.
  sides = [
    for values in [local.held_values, local.asked_values] : {
      for field, value in jsondecode(local.has_instance && !local.update_is_unknown ? nonsensitive(jsonencode(values)) : "{}") :
      field => sort(distinct([for text in compact(flatten([value])) : endswith(field, "types") || field == "policy" ? lower(text) : text]))
    }
  ]
  was = local.sides[0]
  now = local.sides[1]

  changed_fields = [for field, values in local.now : field if jsonencode(values) != jsonencode(local.was[field])]
  differs        = length(local.changed_fields) > 0
}

locals {
  # All that either side names, and what each side covers of it. No included name means all, and "" stands for the others.
  named = { for kind in ["namespaces", "resource_types"] : kind => setsubtract(flatten([for side in [local.was, local.now] : [side["included_${kind}"], side["excluded_${kind}"]]]), ["*"]) if local.differs }
  covered = [
    for side in local.sides : flatten([
      [
        for kind, names in local.named : [
          for name in setunion(names, [""]) : name == "" ? "all other ${replace(kind, "_", " ")}" : "${replace(trimsuffix(kind, "s"), "_", " ")} ${name}"
          if !contains(side["excluded_${kind}"], name) && (length(side["included_${kind}"]) == 0 || length(setintersection(side["included_${kind}"], [name, "*"])) > 0)
        ]
      ],
      contains(side.volume_snapshots_enabled, "true") ? ["volumes"] : [],
      contains(side.cluster_scoped_resources_enabled, "true") ? ["cluster-scoped objects"] : [],
      [for label in setsubtract(concat(local.was.label_selectors, local.now.label_selectors), side.label_selectors) : "objects without ${label}"],
    ]) if local.differs
  ]

  summary = !local.differs ? {} : local.is_sensitive ? { changes = join(", ", local.changed_fields) } : {
    leaves = join(", ", setsubtract(local.covered[0], local.covered[1]))
    joins  = join(", ", setsubtract(local.covered[1], local.covered[0]))
    policy = contains(local.changed_fields, "policy") ? "${basename(local.was.policy[0])} to ${basename(local.now.policy[0])}" : ""
  }
}
