# Rules about what becomes of a key or a value in Helm. Azure very probably hands each value to Helm's --set parser.

locals {
  # For each of the type's lists of paths, the keys that lie below one of them, as [that path, the rest of the key].
  path_patterns = {
    for list, paths in { flat = var.entry.flat, quoted = var.entry.quoted, text_only = keys(var.entry.text_only) } :
    list => "^(${replace(replace(join("|", paths), ".", "\\."), "*", "(?:\\\\.|[^.\\[])+")})\\.(.+)$" if length(paths) > 0
  }
  under = {
    for list, pattern in local.path_patterns : list => merge(
      [for key in local.keys : { for parts in regexall(pattern, key) : key => parts }]...
    )
  }

  # A flat map may have annotations of its own.
  nested = {
    for key, parts in try(local.under.flat, {}) : key => { path = parts[0], name = parts[1] }
    if can(regex("^(?:\\\\.|[^\\\\.\\[])*[.\\[]", parts[1])) && !can(local.under.quoted[key])
  }

  nested_key = [
    for key, nested in local.nested : {
      keys = [key]
      message = join(" ", [
        "${local.subject[key]} makes a map or a list where the chart reads one value, so it has no effect or fails the release.",
        can(local.protected[key]) || length(key) > 200 || strcontains(nested.name, "[") || !contains(var.entry.flat, nested.path)
        ? "Escape each dot that is part of a name with a backslash."
        : "Write \"${nested.path}.${replace(nested.name, "/\\\\?\\./", "\\.")}\", with each backslash doubled in HCL.",
        "Give a YAML document as one text. If the key was applied, follow \"Remove a key\" in docs/operations.md.",
      ])
    }
  ]
}

locals {
  # Where Kubernetes takes only text: a label, an annotation, a selector, a variable and a toleration.
  takes_text = "(?:^|\\.)(?:${local.flat_map}\\.[^\\[]+|(?:(?i:\\w*env(?:vars)?)|tolerations)\\[\\d+\\]\\.value|matchExpressions\\[\\d+\\]\\.values\\[\\d+\\])$"

  # The keys whose value Helm's parser changes in any install, by what it makes of the value.
  parsed = {
    for result, pattern in { list = "^\\{", unescaped = "\\\\", typed = "^(?:(?i:true|false)|0|[-+]\\d+|[1-9]\\d*)$" } :
    result => toset(flatten([for settings in local.known : [for key, value in settings : key if length(regexall(pattern, value)) > 0]]))
  }

  altered_value = concat(
    [
      for key in local.parsed.list : {
        keys    = [key]
        message = "${local.subject[key]} starts with a brace, so Helm probably reads the value as a list. Write JSON as YAML, or put a space in front. Give a list one key for each element."
      } if !can(var.entry.maps[key])
    ],
    [
      for key in local.parsed.unescaped : {
        keys    = [key]
        message = "${local.subject[key]} has a backslash in its value, which Helm probably drops. Write the value without one, such as [.] for a dot in a pattern."
      }
    ],
    [
      for key in local.parsed.typed : {
        keys = [key]
        message = join(" ", [
          "${local.subject[key]} is a boolean or a whole number. Helm probably passes it on as one, quoted or not, and the chart needs text there.",
          try(var.entry.text_only[local.under.text_only[key][0]], "Use a word, such as \"enabled\"."),
        ])
      } if can(local.under.text_only[key]) ||
      (can(regex(local.takes_text, key)) && !can(local.under.quoted[key]) && !endswith(key, ".enabled"))
    ],
  )
}
