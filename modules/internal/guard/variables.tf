variable "resources" {
  description = "What to guard, by label. `values` has, for each input, what Azure holds and then what the call asks."
  type        = map(object({ id = string, values = map(list(string)) }))
  nullable    = false
}

variable "adopting" {
  description = "Refuse to create one, too."
  type        = bool
  nullable    = false
}

variable "what" {
  description = "What a message calls one of them."
  type        = string
  nullable    = false
}

variable "way_through" {
  description = "How to go ahead, and what that costs."
  type        = string
  nullable    = false
}
