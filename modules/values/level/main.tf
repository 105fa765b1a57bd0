# Takes one step down into the values: from each node to its members and elements.

locals {
  # Maps merge. Anything else replaces all that came before it.
  nodes = [
    for node in var.nodes : {
      path = node.path
      last = reverse(node.values)[0]

      maps = [
        for i, value in node.values : jsondecode(value)
        if alltrue([for later in slice(node.values, i, length(node.values)) : startswith(later, "{")])
      ]
    }
  ]

  # Helm's parser reads these five signs in a key unless a backslash precedes them.
  members = [
    for node in local.nodes : [
      for name in keys(merge(node.maps...)) : {
        path   = "${node.path}.${replace(name, "/[.\\[=,\\\\]/", "\\$0")}"
        values = [for map in node.maps : jsonencode(map[name]) if can(map[name])]
      }
    ]
  ]

  elements = [
    for node in local.nodes : [for i, element in jsondecode(node.last) : { path = "${node.path}[${i}]", values = [jsonencode(element)] }]
    if startswith(node.last, "[")
  ]
}
