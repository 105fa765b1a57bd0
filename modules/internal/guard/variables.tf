variable "resources" {
  description = "What to guard, by label. `values` has, for each input, what Azure holds and then what the call asks."
  type        = map(object({ id = string, values = map(list(string)) }))
  default     = {}
  nullable    = false
}

variable "adopting" {
  description = "Refuse to create one of the resources, too."
  type        = bool
  default     = false
  nullable    = false
}

variable "words" {
  description = "For a message about the resources: `what` one is called, the `remedy` that could change it, and the `way_through`, with what that costs."
  type        = object({ what = string, remedy = optional(string, "deleting it"), way_through = string })
  default     = { what = "", way_through = "" }
  nullable    = false
}

variable "refusals" {
  description = "The caller's other reasons to refuse the plan, each a whole message. An empty one is no reason."
  type        = list(string)
  default     = []
  nullable    = false
}
