locals {
  # The work is done on plain text, and the outputs are marked again. No message names a sensitive path.
  is_sensitive = nonsensitive(issensitive(jsonencode(var.values)))
  texts        = nonsensitive(compact(var.values))
  all_text     = join("\n", local.texts)

  documents = [for json in [for text in local.texts : try(jsonencode(yamldecode(text)), "null")] : json if json != "null"]

  # yamldecode rewrites an unquoted date or time, which Helm leaves as it is. These are the spellings behind each result.
  times_as_written = {
    for text in regexall("\\d{4}-\\d\\d?-\\d\\d?(?:[Tt ][\\d:.]+\\d(?:Z|[-+][\\d:]+\\d)?)?", local.all_text) : yamldecode(text) => text...
  }

  empty = ["\"\"", "[]", "{}", "null"]

  settings = tomap({
    for path, text in { for path, json in local.leaves : path => tostring(jsondecode(json)) if !contains(local.empty, json) } :
    path => try(contains(local.times_as_written[text], text) ? text : local.times_as_written[text][0], text)
  })

  left_out = [for path, json in local.leaves : path if contains(["\"\"", "[]"], json)]
}
