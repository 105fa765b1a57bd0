locals {
  # Azure keeps a public key that an update leaves out. If the call has it as a protected key, it is exposed.
  kept = [
    for name, keys in var.kept_keys : {
      name      = name
      unmanaged = nonsensitive(join(", ", setsubtract(keys, concat(var.protected_keys[name], var.checks.ignore))))
      exposed   = nonsensitive(length(setsubtract(setintersection(keys, var.protected_keys[name]), var.checks.ignore)) > 0)
    } if length(keys) > 0
  ]
}

# The report is here because an output could not carry these findings:
# Terraform does not evaluate one again at apply if it was known at plan.
module "report" {
  source = "../report"

  name     = var.name
  clusters = var.clusters
  checks   = var.checks

  findings = concat(
    [
      for text in compact([join("; ", [for c in local.kept : trimprefix("${c.name}: ${c.unmanaged}", ": ") if c.unmanaged != ""])]) : {
        rule    = "unmanaged_setting"
        message = "Azure holds public settings that the call does not: ${text}. Azure keeps a key that is left out, so every plan will show an update. Add each key to the settings with the value that you want."
      }
    ],
    [
      for text in compact([join(", ", [for c in local.kept : coalesce(c.name, "this cluster") if c.exposed])]) : {
        rule    = "exposed_secret"
        message = "On ${text}, Azure still holds a protected key as a public setting, and every plan prints its old value. Rotate that secret, and see \"Move a secret\" in docs/operations.md."
      }
    ],
  )
}
