# The tests for a value that is unknown at plan. docs/internals.md explains their forms.

# For main.tf.
locals {
  # Whether an object is empty, absent or wholly unknown.
  has_no_fields = [for object in var.objects : can([index([0], try(length(object.given) * length(object.fields), 0)), true][1])]

  # A null loses nothing.
  has_value = [for lost in local.lost : can([index([false], lost.json == "null"), true][1])]

  text_is_unknown = [for given in nonsensitive(var.texts) : can([index([], jsonencode(given)), true][1])]
}
