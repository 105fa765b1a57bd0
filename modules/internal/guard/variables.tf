variable "resources" {
  description = "What to guard, by label. Resources that are created together share a `marker`. `edited` refuses even before the marker is written."
  type        = map(object({ id = string, watcher_id = string, marker = optional(string, "this"), edited = optional(bool, false) }))
  nullable    = false
}

variable "prevent_replacement" {
  description = "Refuse to replace a resource."
  type        = bool
  nullable    = false
}

variable "must_exist" {
  description = "Refuse to create one, too."
  type        = bool
  nullable    = false
}

variable "replaced_message" {
  description = "What `prevent_replacement` says. `{labels}` stands for the resources."
  type        = string
  nullable    = false
}
