output "children" {
  description = "The nodes one step deeper."
  value       = flatten([local.members, local.elements])
}

output "leaves" {
  description = "By path, as JSON, each value that the last document leaves with nothing below it."
  value = {
    for node in local.nodes : trimprefix(node.path, ".") => node.last
    if contains(["[]", "{}"], node.last) || !contains(["{", "["], substr(node.last, 0, 1))
  }
}
