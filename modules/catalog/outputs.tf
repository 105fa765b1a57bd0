output "findings" {
  description = "What is probably wrong, as a list of `{ rule, message }` sorted by rule."
  value = tolist(flatten([
    for rule, messages in merge(
      local.type_rules,
      one(module.setting_rules[*].messages),
    ) : [for message in messages : { rule = rule, message = message }]
    if !nonsensitive(contains(var.ignore, rule))
  ]))
}

output "inert_keys" {
  description = "By label, the keys that would have no effect, because the install has switched their feature off."
  value = {
    for label, features in local.may_be_on : label => flatten([for i, is_on in features : local.entry.inert[i].keys if !is_on])
  }
}

output "usual_namespace" {
  description = "The release namespace that the type is documented to get when a call names none, else null."
  value       = try(local.entry.namespaces[0], local.entry.default_namespace, null)
}
