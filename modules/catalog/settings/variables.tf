variable "type" {
  description = "Type of the extension, in lower case."
  type        = string
  nullable    = false
}

variable "entry" {
  description = "The type's file in the catalogue, whose README describes the fields."
  type = object({
    keys_listed     = optional(bool, false)
    booleans        = optional(list(string), [])
    choices         = optional(map(list(string)), {})
    texts           = optional(list(string), [])
    secrets         = optional(list(string), [])
    secret_prefixes = optional(list(string), [])
    open            = optional(list(string), [])
    maps            = optional(map(string), {})
    flat            = optional(list(string), [])
    quoted          = optional(list(string), [])
    text_only       = optional(map(string), {})
    required        = optional(list(object({ any_of = list(string), when = optional(string) })), [])
    cli_only        = optional(map(string), {})
    retired         = optional(map(string), {})
  })
  nullable = false
}

variable "settings" {
  description = "Public settings of each install, by label."
  type        = map(map(string))
  nullable    = false
}

variable "protected_keys" {
  description = "Keys of each install's protected settings, under the same labels."
  type        = map(list(string))
  nullable    = false
  sensitive   = true
}

variable "ignore" {
  description = "Setting keys to pass over."
  type        = list(string)
  nullable    = false
}
