# Rules about settings that hold for every publisher's types.

locals {
  # "a\.b.c[0]" has the steps "a\.b", ".c" and "[0]", and so two parents. Only the
  # first 20 steps are read, so that a key's cost does not grow with its square.
  heads   = { for key in local.keys : key => try(regex("(?s)^(?:[.\\[]?(?:\\\\.|[^.\\[])+){1,20}", key), "") }
  steps   = { for key, head in local.heads : key => regexall("(?s)[.\\[]?(?:\\\\.|[^.\\[])+", head) }
  parents = { for key, steps in local.steps : key => [for i, step in steps : join("", slice(steps, 0, i)) if i > 0] }

  # Each key with the parents that are keys of the same install.
  colliding = {
    for key, parents in local.parents : key => [
      for parent in [for path in parents : path if can(local.subject[path])] : parent
      if anytrue([for label in local.labels_of[key] : can(local.installs[label].all[parent])])
    ]
  }

  key_collision = [
    for key, parents in local.colliding : {
      keys = [parents[0], key]
      message = join(" ", [
        "${local.subject[parents[0]]} is both a value and the parent of",
        can(local.protected[parents[0]]) || can(local.protected[key]) ? "another key," : "${local.subject[key]},",
        "and Helm cannot keep both. Remove one, or escape a dot that is part of a name with a backslash.",
      ])
    } if length(parents) > 0
  ]

  # A segment that ends in one of three whole words: "podLabels" and "pod_labels" do, and "relabels" does not.
  flat_map = "(?:(?:[\\w-]*[_-])?(?i:annotations|labels|nodeselector)|[\\w-]*(?:Annotations|Labels|NodeSelector))"

  # What follows the last annotations, labels or node selector of a key. Those maps
  # hold text only, so it is one name. A list index shows that it is something else.
  flat_names = {
    for key in local.keys : key => try(regex("^(?:.*[^\\\\]\\.)?${local.flat_map}\\.([^\\[]+)$", key)[0], "")
    if strcontains(local.bare[key], "annotations") || strcontains(local.bare[key], "labels") || strcontains(local.bare[key], "nodeselector")
  }

  # Some charts group them by component, as in "podAnnotations.server.example\.com/a" or "nodeSelector.worker.pool".
  grouped_name = "^[\\w-]+\\.([\\w-]+(\\\\\\.[\\w-]+)+/[\\w-]+|[\\w-]+)$"

  unescaped_dot = [
    for key, name in local.flat_names : {
      keys    = [key]
      message = "${local.subject[key]} has a dot inside the name of an annotation, a label or a node selector, so Helm makes nested maps where Kubernetes needs text. Put a backslash before each dot of the name, doubled in HCL, or write the values as YAML with modules/values."
    } if strcontains(replace(name, "\\.", ""), ".") && !can(regex(local.grouped_name, name))
  ]

  key_in_both_maps = [
    for key in keys(merge(
      [for install in local.installs : { for key, _ in install.protected : key => true if can(install.public[key]) }]...
      )) : {
      keys    = [key]
      message = "A protected key is also a public setting, so its value may be exposed and either may win. Remove it from configuration_settings."
    }
  ]

  # The second group could be real values in another publisher's chart.
  arm_properties = merge(
    {
      autoupgrademinorversion = "Auto-upgrade is on unless release.extension_version is set."
      autoupgrademode         = "Auto-upgrade is on unless release.extension_version is set."
      extensiontype           = "Use extension_type."
      releasenamespace        = "Use namespaces.release_namespace."
      releasetrain            = "Use release.release_train."
    },
    {
      for property, advice in {
        scope           = "Use namespaces."
        targetnamespace = "Use namespaces.target_namespace."
        version         = "Use release.extension_version."
      } : property => advice if var.entry.keys_listed
    },
  )

  arm_property = [
    for key in local.keys : {
      keys    = [key]
      message = "${local.subject[key]} is a property of the Azure resource and does nothing as a setting. ${local.arm_properties[local.bare[key]]}"
    } if can(local.arm_properties[local.bare[key]])
  ]
}
