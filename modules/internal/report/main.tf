locals {
  # The findings under what they cause: "error", "warn" or "off". The level "error" fails only on
  # the rules of 1.1.0, so that a new release fails no call. Never add to this list.
  findings = {
    for finding in nonsensitive(var.findings) : nonsensitive({
      strict = "error", warn = "warn", off = "off"

      error = contains([
        "arm_property", "cli_only_key", "credential_mismatch", "exposed_secret", "helm_name", "invalid_value", "key_collision", "key_in_both_maps",
        "missing_key", "not_for_aks", "not_protected", "public_secret", "retired_key", "secret_in_url", "unescaped_dot", "unknown_key", "unknown_type",
        "unlisted_interval", "unmanaged_setting", "unsent_secret", "wrong_namespace", "wrong_scope", "wrong_train",
      ], finding.rule) ? "error" : "warn"
    }[lower(var.checks.level)]) => "[${finding.rule}] ${finding.message}"...
    if !nonsensitive(contains(var.checks.ignore, finding.rule))
  }

  # At most 5 clusters and 25 findings. A text that is partly unknown would not be printed at all.
  texts = {
    for level, lines in local.findings : level => nonsensitive(join("\n", concat(
      [format(
        "Extension %s on cluster %s%s:",
        can([index([], var.name), true][1]) ? "(unknown until apply)" : var.name,
        join(", ", [for i, name in var.clusters : can([index([], name), true][1]) ? "(unknown until apply)" : name if i < 5]),
        length(var.clusters) > 5 ? " and ${length(var.clusters) - 5} more" : "",
      )],
      slice(lines, 0, min(length(lines), 25)),
      length(lines) > 25 ? ["The findings output lists ${length(lines) - 25} more."] : [],
    )))
  }

  # Findings that are unknown at plan wait for the apply, since a check would warn that it cannot tell.
  # Terraform prints every value that a failed condition names, so the conditions name only these.
  found = { for level in ["error", "warn"] : level => !can([index([false], contains(keys(local.findings), level)), true][1]) }
}

# A resource, because Terraform 1.9 skips an unused output's precondition at apply.
resource "terraform_data" "errors" {
  count = contains(["error", "strict"], lower(var.checks.level)) ? 1 : 0

  lifecycle {
    precondition {
      condition     = !local.found.error
      error_message = try(local.texts.error, "None.")
    }
  }
}

check "findings" {
  assert {
    condition     = !local.found.warn
    error_message = try(local.texts.warn, "None.")
  }
}
