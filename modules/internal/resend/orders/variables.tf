variable "orders" {
  description = "By label, the `text` of a `resend` and its `targets`."
  type        = map(object({ text = string, targets = list(string) }))
  nullable    = false
}

variable "adopting" {
  description = "The caller's `adopting`."
  type        = bool
  nullable    = false
}

variable "first_attempts" {
  description = "What the first record waits for."
  type        = map(string)
  nullable    = false
}

variable "ids" {
  description = "What the second record waits for."
  type        = map(string)
  nullable    = false
}
