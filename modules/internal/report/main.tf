# Grades findings by the level in checks, prints the warnings, and gives the caller a verdict on the errors.

locals {
  # The rules that fail under the level "error": a leak, a lost value, and what cannot work. Every other is a guess.
  certain = [
    "public_secret", "inline_secret", "secret_in_url", "token_in_url", "exposed_secret", "cleartext_credential",
    "unknown_field", "arm_property", "cli_only_key", "unsent_secret", "unmanaged_setting", "blob_credential",
    "missing_key", "key_collision", "wrong_format", "unusable_value", "dependency_cycle", "credential_mismatch", "needs_identity",
    "sign_in_off", "umbrella_values", "not_a_map", "nested_key", "hidden_rule",
  ]

  # Ignoring a rule also ignores the narrower ones that belong to it.
  belongs_to = { cli_leftover = "cli_only_key", cleartext_credential = "credential_mismatch", cleartext_sign_in = "credential_mismatch" }

  findings = [
    for finding in nonsensitive(var.findings) : finding
    if !nonsensitive(
      contains(var.checks.ignore, finding.rule) || contains(var.checks.ignore, lookup(local.belongs_to, finding.rule, finding.rule))
    )
  ]

  # The lines under what they cause: "error", "warn" or "off".
  lines = {
    for finding in concat(local.findings, local.kept_findings) : nonsensitive({
      strict = "error"
      error  = contains(local.certain, finding.rule) ? "error" : "warn"
      warn   = "warn"
      off    = "off"
    }[lower(var.checks.level)]) => "[${finding.rule}] ${finding.message}"...
  }

  # At most 5 clusters and 25 findings. A text that is partly unknown would not be printed at all.
  texts = {
    for level, lines in local.lines : level => nonsensitive(join("\n", concat(
      [format(
        "Extension %s on cluster %s%s:",
        local.at_plan.lacks_name[0] ? "(unknown until apply)" : var.name,
        join(", ", [for i, name in var.clusters : local.at_plan.lacks_name[i + 1] ? "(unknown until apply)" : name if i < 5]),
        length(var.clusters) > 5 ? " and ${length(var.clusters) - 5} more" : "",
      )],
      slice(lines, 0, min(length(lines), 25)),
      length(lines) > 25 ? ["The findings output lists ${length(lines) - 25} more."] : [],
      level == "error" ? ["To let one setting through, add its key to checks.ignore. For any other finding, add its rule to checks.ignore."] : [],
    )))
  }
}

check "findings" {
  assert {
    condition     = local.at_plan.is_clear.warn
    error_message = try(local.texts.warn, "None.")
  }
}
