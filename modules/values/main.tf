locals {
  # The work is done on plain text, and the outputs are marked again. No message names a sensitive path.
  is_sensitive = nonsensitive(issensitive(jsonencode(var.values)))

  # yamldecode respells what it takes for a number or a date, keys included: 1.10, 0644, 2026-01-02. With a mark in
  # front of every word that starts like one, they are all text, and the mark is taken out again. A second mark
  # stands for the "!!" of a tag that would convert its value. Unicode sets both marks aside for such use.
  marked = [
    for text in nonsensitive(compact(var.values)) : replace(
      replace(replace(text, "/(\n(---|\\.\\.\\.)([ \t\r\n]|#[^\n]*)*)+$/", "\n"), "/(^|[\\s\\x{FEFF}\\[{,:])([-+]?\\.?\\d)/", "$1\ufdd0$2"),
      "/([\\s\\[{,])!!(binary|float|int|timestamp)\\b/", "$1\ufdd1$2",
    )
  ]

  # A text of nothing but comments does not decode.
  documents = [for text in local.marked : replace(jsonencode(yamldecode(text)), "\ufdd0", "") if !can(regex("^\\x{FEFF}?(\\s|#[^\\n]*|---)*$", text))]

  empty = ["\"\"", "[]", "{}", "null"]
  texts = { for path, json in local.leaves : path => tostring(jsondecode(json)) if !contains(local.empty, json) }

  settings = tomap({ for path, text in local.texts : path => replace(text, "\ufdd1", "!!") })
}
