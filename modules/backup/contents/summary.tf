# Says what joins and what leaves the backups, for a reviewer.

locals {
  summarises = length(local.changed_fields) > 0 && !local.is_sensitive

  # All that either side names, and what each side covers of it. No included name means all, and "" stands for the others.
  named = {
    for kind in ["namespaces", "resource_types"] :
    kind => setsubtract(concat([""], [for side in local.sides : concat(side["included_${kind}"], side["excluded_${kind}"])]...), ["*"])
    if local.summarises
  }
  covered = [
    for side in local.sides : toset(concat(
      flatten([
        for kind, names in local.named : [
          for name in setsubtract(
            contains(coalescelist(side["included_${kind}"], ["*"]), "*") ? names : side["included_${kind}"],
            side["excluded_${kind}"],
          ) :
          name == "" ? "all other ${replace(kind, "_", " ")}" : "${replace(trimsuffix(kind, "s"), "_", " ")} ${name}"
        ]
      ]),
      contains(side.volume_snapshots_enabled, "true") ? ["volumes"] : [],
      contains(side.cluster_scoped_resources_enabled, "true") ? ["cluster-scoped objects"] : [],
      [
        for label in setsubtract(concat(local.was.label_selectors, local.now.label_selectors), side.label_selectors) :
        "objects without ${label}"
      ],
    )) if local.summarises
  ]

  summary = {
    changes = local.is_sensitive ? join(", ", local.changed_fields) : ""
    leaves  = local.summarises ? join(", ", setsubtract(local.covered[0], local.covered[1])) : ""
    joins   = local.summarises ? join(", ", setsubtract(local.covered[1], local.covered[0])) : ""
  }
}
