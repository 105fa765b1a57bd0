variable "words" {
  description = "The words to look up."
  type        = list(string)
  nullable    = false
}

variable "known" {
  description = "The words that are spelt right."
  type        = list(string)
  nullable    = false
}
