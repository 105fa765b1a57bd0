# Rules about the type, the name and the namespace. Each gives a list of messages.

locals {
  # For a type with no file, its stem, and each known type by its own: lower case, without separators or "microsoft".
  unlisted = [
    for type in length(local.entry) == 0 ? [local.type] : [] : {
      stem = replace(type, "/^mic?r\\w*\\.|[^a-z0-9]/", "")
      known = {
        for file in fileset("${path.module}/types", "*.json") : replace(file, "/^microsoft|json$|\\./", "") => trimsuffix(file, ".json")
      }
    }
  ]

  type_rules = {
    not_for_aks = [for advice in try([local.entry.instead], []) : "${local.type} is not an extension to install on AKS. ${advice}"]

    # Other publishers' types are none of the catalogue's business. A type with no
    # plan and no publisher, or a misspelt Microsoft, is not theirs.
    unknown_type = [
      for type in local.unlisted : join(" ", compact([
        "The catalogue has no type \"${local.type}\".",
        try("Did you mean \"${[
          for stem, known in type.known : known
          if length(type.stem) > 3 && anytrue([
            strcontains(stem, type.stem),
            strcontains(type.stem, stem),
            join("", sort(split("", stem))) == join("", sort(split("", type.stem))),
          ])
        ][0]}\"?", ""),
        "Check it with \"az k8s-extension extension-types list-by-cluster\", and if it exists add \"unknown_type\" to checks.ignore.",
      ]))
      if startswith(local.type, "microsoft.") ||
      (!nonsensitive(var.marketplace_plan) && can(regex("^([^.]*$|mic?r?o?s?o?f?t?\\w{0,2}ft?\\.)", local.type)))
    ]

    helm_name = can(regex("^[a-z0-9]([a-z0-9-]{0,51}[a-z0-9])?$", lookup(local.known.texts, "name", "a"))) ? [] : [
      "name becomes a Helm release name and part of Kubernetes names, so Helm is likely to refuse it late in the install. Use at most 53 lower-case letters, digits and inner hyphens.",
    ]

    wrong_scope = !try(local.entry.cluster_scope_only, false) || !can(local.known.texts.target_namespace) ? [] : [
      "${local.type} installs at cluster scope only. Remove namespaces.target_namespace.",
    ]

    wrong_train = [
      for trains in try([local.entry.trains], []) :
      "${local.type} is documented on the ${trains[0]} train only, so Azure is unlikely to find a version on another. Set release_train = \"${trains[0]}\"."
      if !alltrue([for train in local.known.trains : contains(trains, lower(train))])
    ]

    wrong_namespace = [
      for allowed in try([local.entry.namespaces], []) :
      "${local.type} belongs in the namespace ${allowed[0]}. Name that in namespaces.release_namespace, or remove it."
      if !contains(allowed, try(coalesce(local.known.texts.release_namespace), allowed[0]))
    ]
  }
}
