variable "nodes" {
  description = "Each path at this depth, with what the documents give it, in order and as JSON."
  type        = list(object({ path = string, values = list(string) }))
  nullable    = false
}
