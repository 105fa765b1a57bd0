variable "objects" {
  description = "A list of `{ at, given, fields }`: the start of an object's paths, the object as the caller wrote it, and the fields that it may have."
  type        = any
  nullable    = false
}

variable "texts" {
  description = "What to compare with formats.yaml: a section of that file, the text's path in the call, and the text. One that is null, or unknown at plan, passes."
  type        = list(object({ kind = string, at = string, text = string }))
  nullable    = false
}
