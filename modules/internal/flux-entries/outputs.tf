output "configurations" {
  description = "The configurations in their exact type."
  value       = module.types.configurations
}

output "cleaned" {
  description = "The configurations without their empty fields, for a caller that reads further ones."
  value       = local.cleaned
}

output "objects" {
  description = "Every object in them, for ../fields. A `name` that repeats its key loses nothing, and is left out."
  value = flatten([
    [
      for name, c in module.types.configurations : [
        { kind = "configuration", at = var.paths[name], typed = c, given = { for field, value in var.configurations[name] : field => value if field != "name" || !can([index(["", name], value), true][1]) } },
        [for kind in ["git", "bucket", "blob"] : { kind = kind, at = "${var.paths[name]}${kind}.", typed = c[kind], given = merge({ (kind) = null }, var.configurations[name])[kind] }],
      ]
    ],
    [
      for k in local.kustomizations :
      { kind = "kustomization", at = k.at, typed = k.typed, given = { for field, value in k.given : field => value if field != "name" || !can([index(["", k.key], value), true][1]) } }
    ],
    local.substitute_from,
  ])
}

output "texts" {
  description = "The texts in them that have a format, for ../formats."
  value = flatten([
    [
      for name, c in module.types.configurations : [
        { kind = "git_url", at = "${var.paths[name]}git.url", text = try(c.git.url, null) },
        { kind = try(c.git.reference_type, "branch"), at = "${var.paths[name]}git.reference_value", text = try(c.git.reference_value, null) },
        { kind = "known_hosts", at = "${var.paths[name]}git.ssh_known_hosts", text = try(c.git.ssh_known_hosts, null) },
        { kind = "url_with_ssh", at = "${var.paths[name]}git.url", text = can([coalesce(c.git.ssh_known_hosts), true][1]) ? c.git.url : null },
        { kind = "bucket_url", at = "${var.paths[name]}bucket.url", text = try(c.bucket.url, null) },
        { kind = "blob_url", at = "${var.paths[name]}blob.container_url", text = try(c.blob.container_url, null) },
        { kind = "object_name", at = "${var.paths[name]}local_auth_reference", text = c.local_auth_reference },
      ]
    ],
    [for k in local.kustomizations : { kind = "path", at = "${k.at}path", text = k.typed.path }],
    [
      for k in local.kustomizations : [for name in nonsensitive(keys(k.typed.substitute)) : { kind = "variable", at = "${k.at}substitute", text = name }]
      if !can([index([], length(k.typed.substitute)), true][1])
    ],
    [for from in local.substitute_from : { kind = "object_name", at = "${from.at}name", text = from.typed.name }],
    [for at in flatten(module.cycles[*].nodes) : { kind = "in_a_cycle", at = "${at}depends_on", text = "" }],
  ])
}
