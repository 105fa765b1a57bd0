# Reads the YAML so that every value keeps its spelling, and turns the leaves into settings.

locals {
  # The work is done on plain text, and the outputs are marked again. No message names a sensitive path.
  is_sensitive = nonsensitive(issensitive(jsonencode(var.values)))

  # yamldecode respells what it takes for a number or a date, keys included: 1.10, 0644, 2026-01-02. With a mark in
  # front of every word that starts like one, they are all text, and the mark is taken out again. A second mark
  # stands for the "!!" of a tag that would convert its value. Unicode sets these marks aside for such use.
  # A word that a tag or a block makes text gets the first mark twice.
  marked = [
    for text in nonsensitive(compact(var.values)) : replace(
      replace(
        replace(
          replace(text, "/(\n(---|\\.\\.\\.)([ \t\r\n]|#[^\n]*)*)+$/", "\n"),
          "/(!!str[ \t]+|[|>]\\d?-\\d?[ \t\r]*\n[ \t]+)([-+]?0)/",
          "$1\ufdd0\ufdd0$2",
        ),
        "/(^|[\\s\\x{FEFF}\\[{,:])([-+]?\\.?\\d)/", "$1\ufdd0$2",
      ),
      "/([\\s\\[{,])!!(binary|float|int|timestamp)\\b/", "$1\ufdd1$2",
    )
  ]

  # An unquoted value such as 0644 or 0x1F, which Helm would read as another number. It keeps a third mark, for checks.tf.
  other_base = "/\"\ufdd0([-+]?0(?:[\\d_]+|[xX][\\da-fA-F_]+|[oOb][\\d_]+))\"([,\\]}])/"

  # A text of nothing but comments does not decode.
  documents = [
    for text in local.marked : replace(replace(jsonencode(yamldecode(text)), local.other_base, "\"\ufdd2$1\"$2"), "\ufdd0", "")
    if !can(regex("^\\x{FEFF}?(\\s|#[^\\n]*|---)*$", text))
  ]

  empty = ["\"\"", "[]", "{}", "null"]
  texts = { for path, json in local.leaves : path => tostring(jsondecode(json)) if !contains(local.empty, json) }

  settings = tomap({ for path, text in local.texts : path => replace(text, "\ufdd1", "!!") })
}
