# Azure keeps a public key that an update leaves out, which shows only after the apply.

locals {
  # By rule, the keys and where they are. A protected key is never named.
  kept = {
    for entry in flatten([
      for cluster, kept in var.kept : [
        for key in setsubtract(kept.keys, nonsensitive(var.checks.ignore)) : {
          rule = (
            contains(kept.inert, key) ? "leftover_setting" :
            nonsensitive(contains(kept.protected, key)) ? "exposed_secret" : "unmanaged_setting"
          )
          text = join(" on ", compact([nonsensitive(contains(kept.protected, key)) ? "a protected key" : key, cluster]))
        }
      ]
    ]) : nonsensitive(entry.rule) => nonsensitive(entry.text)...
  }

  kept_findings = [
    for rule, texts in local.kept : {
      rule = rule
      message = format({
        unmanaged_setting = "Azure holds public settings that the call does not, and they still take effect: %s. To have Azure drop them, give upgrade.resend a new text, as in upgrade = { resend = \"1\" }, which can overwrite secrets that were set outside Terraform. That can go in the same change that removes a key, and multi-cluster takes it in upgrades, by ring. If Azure keeps them even then, or deployments_enabled is false, add each key to the settings with the value that you want. A key in checks.ignore passes too, but every plan then still shows an update."
        leftover_setting  = "Azure keeps settings that no longer take effect, so every plan will show an update: %s. See \"Remove a key\" in docs/operations.md."
        exposed_secret    = "Azure still holds %s as a public setting too, and every plan prints its old value. Follow \"Move a secret\" in docs/operations.md."
      }[rule], join(", ", toset(texts)))
    } if !nonsensitive(contains(var.checks.ignore, rule))
  ]
}
