# Finds the values that settings cannot carry.

locals {
  # The list element that each empty value lies in, if any.
  element_of = {
    for path, json in local.leaves : path => try(regex("^(.*[^\\\\](?:\\\\\\\\)*\\[\\d+\\])", path)[0], null) if contains(local.empty, json)
  }

  holes = [
    for element in toset(compact(values(local.element_of))) : element if !anytrue([for path, _ in local.texts : startswith(path, element)])
  ]

  # An empty map merges to nothing, as in Helm. But in a list, an empty selector selects everything, and none selects nothing.
  left_out = [
    for path, element in local.element_of : path
    if contains(["\"\"", "[]"], local.leaves[path]) ||
    (local.leaves[path] == "{}" && element != null && can(regex("[a-z]Selector$", path)) && !endswith(path, "nodeSelector"))
  ]

  problems = {
    for problem, paths in {
      "These elements are empty, which the provider cannot send, so their list would have a hole or another meaning: %s. Remove each one that the chart does not need. A list that needs one, such as apiGroups: [\"\"], cannot be given as settings." = local.holes

      "The provider cannot send an empty value, so the chart's default would apply in place of these: %s. Remove them or set them to null. If the defaults are meant, as for a chart's whole file, set skip_empty_values = true." = [
        for path in local.left_out : path if !var.skip_empty_values && !contains(local.holes, coalesce(local.element_of[path], "-"))
      ]

      "These have a tag such as !!binary, which cannot be sent: %s. Write the plain value." = [for path, text in local.texts : path if startswith(text, "\ufdd1") || strcontains(path, "\ufdd1")]

      "Helm reads a number that starts with 0 or 0x as octal or hexadecimal, but a setting travels as text: %s. Write the decimal number, such as 420 for 0644, or put quotes around it to send the text." = [
        for path, text in local.texts : path if startswith(text, "\ufdd2")
      ]

      "No document has values under the key that subchart names. Correct it, or remove it for a file that is not an umbrella chart's. The keys at the top are: %s." = local.lacks_subchart ? coalescelist(local.top_keys, ["none"]) : []

      "values nests more than 20 levels deep, which is this module's limit: %s. Write those as keys of the settings map." = [for node in local.too_deep : trimprefix(node.path, ".")]
    } : problem => paths if length(paths) > 0
  }

  refusal = join("\n", [
    for problem, paths in local.problems : format(problem, local.is_sensitive ? "${length(paths)} sensitive paths" : join(", ", concat(
      slice(paths, 0, min(length(paths), 50)),
      length(paths) > 50 ? ["and ${length(paths) - 50} more"] : [],
    )))
  ])
  refused = length(local.problems) > 0
}
