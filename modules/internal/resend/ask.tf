# Asks Azure whether the targets are healthy, by a deployment that only reads them. Two records hold a plan's time, and a plan
# that must ask replaces the second. While the times differ the deployment exists, so every apply tries it until it is green.

locals {
  ignores_the_rule = nonsensitive(contains(var.checks.ignore, "unfinished_update"))
  level            = nonsensitive(lower(var.checks.level))
  is_turned_off    = local.ignores_the_rule || !contains(["error", "strict"], local.level) || !nonsensitive(var.deployments_enabled)

  may_ask = length(var.settings) > 0 && local.is_on_or_unknown

  # The plan that creates both records has nothing to replace, so its doubt is carried, or else guessed.
  starts_in_doubt = local.seen_at_plan.planning ? local.seen_at_plan.doubted : local.came_after_install
}

resource "terraform_data" "trusted" {
  count = local.may_ask ? 1 : 0

  input      = local.starts_in_doubt ? "never" : plantimestamp()
  depends_on = [terraform_data.settings_arrived]

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "doubted" {
  count = local.may_ask ? 1 : 0

  input            = plantimestamp()
  triggers_replace = substr(local.must_ask ? timestamp() : "", 0, 0)

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  times = concat(terraform_data.trusted[*].input, terraform_data.doubted[*].input)

  asks = local.times_are_unknown ? false : length(toset(local.times)) == 2
}

module "deployment" {
  source = "../deployment"
  count  = local.asks ? 1 : 0

  kind       = var.read.kind
  located_by = values(var.ids)
  reads      = [{ record = terraform_data.doubted[0].input, ids = values(var.ids), location = var.read.location }]
}

check "unfinished_update" {
  assert {
    condition = anytrue([
      !local.is_turned_off || local.ignores_the_rule || local.level == "off",
      !local.seen_at_plan.doubted && (!local.is_doubted || local.is_sent_again),
    ])
    error_message = "[unfinished_update] The last apply that changed the settings did not finish, so the extension or a Flux configuration may be Failed. With deployments_enabled = false or checks.level = \"warn\" the module runs no health check. Check with az k8s-extension show, and see \"A failed update\" in docs/troubleshooting.md."
  }
}
