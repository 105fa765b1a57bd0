# The guards tell what a plan does by this test for an unknown value, which no engine promises to keep. timestamp() is unknown at plan.

locals {
  takes_for_unknown = { for what, value in { unknown = timestamp(), known = "text" } : what => can([index([], value), true][1]) }
}
