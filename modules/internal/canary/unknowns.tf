# The guards tell what a plan does by this test for an unknown value, which no engine promises to keep. timestamp() is unknown at plan.

locals {
  seems_unknown = { for what, value in { timestamp = timestamp(), text = "known" } : what => can([index([], value), true][1]) }
}
