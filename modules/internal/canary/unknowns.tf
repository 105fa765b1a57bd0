# The guards tell what a plan does by this test for an unknown value, which no engine promises to keep. timestamp() is unknown at plan.

locals {
  sees_unknown   = can([index([], timestamp()), true][1])
  mistakes_known = can([index([], "known"), true][1])
}
