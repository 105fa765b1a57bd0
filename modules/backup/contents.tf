# Compares the call's contents and policy with the instance in Azure, and says what an update would change.

locals {
  held_contents = {
    for field, _ in local.contents : field => try(local.held.backup_datasource_parameters[0][replace(field, "snapshots", "snapshot")], endswith(field, "enabled") ? false : null)
  }

  contents_are_unknown = can([index([], jsonencode(local.contents)), true][1])
  policy_is_unknown    = can([index([], local.has_instance ? jsonencode(local.policy_id) : jsonencode(local.makes_policy)), true][1])
  update_is_unknown    = local.policy_is_unknown || (local.has_instance && local.contents_are_unknown)
  is_sensitive         = issensitive(jsonencode(local.contents))

  # Both sides as sorted lists of text, if they can be compared. Letter case counts in a label and in a namespace.
  sides = [
    for contents in [local.held_contents, local.contents] : {
      for field, value in jsondecode(local.has_instance && !local.update_is_unknown ? nonsensitive(jsonencode(contents)) : "{}") :
      field => sort(toset([for text in compact(flatten([value])) : endswith(field, "types") ? lower(text) : text]))
    }
  ]
  was = local.sides[0]
  now = local.sides[1]

  changed_fields = [for field, values in local.now : field if jsonencode(values) != jsonencode(local.was[field])]
  moves          = local.policy_is_unknown ? false : local.has_instance ? nonsensitive(lower(local.held_policy_id) != lower(local.policy_id)) : local.makes_policy
  differs        = local.moves || length(local.changed_fields) > 0
}

locals {
  summarises = length(local.changed_fields) > 0 && !local.is_sensitive

  # All that either side names, and what each side covers of it. No included name means all, and "" stands for the others.
  named = {
    for kind in ["namespaces", "resource_types"] : kind => setsubtract(concat([""], [for side in local.sides : concat(side["included_${kind}"], side["excluded_${kind}"])]...), ["*"])
    if local.summarises
  }
  covered = [
    for side in local.sides : toset(concat(
      flatten([
        for kind, names in local.named : [
          for name in setsubtract(length(side["included_${kind}"]) == 0 || contains(side["included_${kind}"], "*") ? names : side["included_${kind}"], side["excluded_${kind}"]) :
          name == "" ? "all other ${replace(kind, "_", " ")}" : "${replace(trimsuffix(kind, "s"), "_", " ")} ${name}"
        ]
      ]),
      contains(side.volume_snapshots_enabled, "true") ? ["volumes"] : [],
      contains(side.cluster_scoped_resources_enabled, "true") ? ["cluster-scoped objects"] : [],
      [for label in setsubtract(concat(local.was.label_selectors, local.now.label_selectors), side.label_selectors) : "objects without ${label}"],
    )) if local.summarises
  ]

  summary = {
    changes = local.is_sensitive ? join(", ", local.changed_fields) : ""
    leaves  = local.summarises ? join(", ", setsubtract(local.covered[0], local.covered[1])) : ""
    joins   = local.summarises ? join(", ", setsubtract(local.covered[1], local.covered[0])) : ""
    policy  = local.moves ? nonsensitive("${basename(local.held_policy_id)} to ${basename(local.policy_id)}") : ""
  }
}
