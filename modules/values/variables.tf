variable "values" {
  description = "YAML documents of Helm values. A later one is merged over an earlier one, and a null entry is skipped."
  type        = list(string)
  nullable    = false

  validation {
    # yamldecode refuses a document that has only comments, and takes a "---" at the end for a second one.
    condition = alltrue([
      for document in [for text in compact(var.values) : replace(text, "/(\n(---|\\.\\.\\.)([ \t\r\n]|#[^\n]*)*)+$/", "\n")] :
      can(regex("^\\x{FEFF}?(\\s|#[^\\n]*(\\n|$))*$", document)) || can(regex("^(\\{|null$)", jsonencode(yamldecode(document)))) ||
      can(regex("\"merge-key\":\\[", jsonencode(yamldecode(replace(document, "/<<([ \\t]*:\\s*[^*\\s])/", "merge-key$1"))))) # for the next rule
    ])
    error_message = "values has an entry that is not one YAML document with a map at its top. Pass a file's contents, not its path; indent with spaces; and give each document that \"---\" separates an entry of its own."
  }

  validation {
    # Some engines cannot read such a merge. OpenTofu 1.12 lets the last map win, where Helm takes the first.
    # Under another name, the merge shows as a key with a list, which the same text inside a string does not.
    condition = !anytrue([
      for document in [for text in compact(var.values) : replace(text, "/(\n(---|\\.\\.\\.)([ \t\r\n]|#[^\n]*)*)+$/", "\n")] :
      can(regex("\"merge-key\":\\[", jsonencode(yamldecode(replace(document, "/<<([ \\t]*:\\s*[^*\\s])/", "merge-key$1")))))
    ])
    error_message = "values merges a list of maps, as in \"<<: [*a, *b]\", which Terraform and OpenTofu do not read as Helm does. Give each map a \"<<\" line of its own, the last one first: \"<<: *b\" and then \"<<: *a\"."
  }
}

variable "skip_empty_values" {
  description = "Leave out empty strings and lists, so that the chart's defaults apply, instead of refusing them. It suits a chart's whole file."
  type        = bool
  default     = false
  nullable    = false
}

variable "subchart" {
  description = "For an umbrella chart's file: the key at the top that holds the values, such as `argo-cd`. Null takes the whole file."
  type        = string
  default     = null
}
