output "had" {
  description = "By name, whether the call wants the thing or has ever wanted it."
  value = {
    for name, is_wanted in var.wanted : name => is_wanted || local.lacks_record[name] ? is_wanted :
    try(tobool(terraform_data.kept[name].input), false)
  }
}

output "is_created" {
  description = "By name, whether this plan writes the record."
  value       = local.is_created
}
