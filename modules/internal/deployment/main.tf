# PUTs resources and waits, each by a subscription-level deployment, whose destroy deletes
# only its entry in the history. The resource-group variant would delete what it deployed.

locals {
  kind = yamldecode(file("${path.module}/../kinds.yaml"))[var.kind]

  times = { for label, target in var.targets : label => split(" ", target.record)[0] }

  labels = { for label, time in local.times : "${label} ${time}${local.returns[label] ? " and back" : ""}" => label }

  ids = { for label, target in var.targets : label => nonsensitive(target.id) }

  # "/subscriptions/2/resourceGroups/4/providers/6/7/8", and then "/providers/10/11/12" below a cluster, or "/9/10" in a vault.
  is_below_cluster = startswith(local.kind.type, "Microsoft.KubernetesConfiguration/")
  parts            = { for label, id in local.ids : label => split("/", id) }

  nested_names = { for label, id in local.ids : label => "aks-${lower(basename(local.kind.type))}-${substr(sha1(lower(id)), 0, 12)}" }

  # The name is what a reviewer reads. It ends in the plan's time, so that a retry does not meet its failed attempt.
  planned = formatdate("YYYYMMDDhhmmss", plantimestamp())
  titles  = { for label, target in var.targets : label => regex(".{1,42}$", replace(nonsensitive(target.title), "/[^\\w.]/", "-")) }
}

# Terraform prints the next line under each of Azure's errors, so its comment is the only step that the user sees.
resource "azurerm_subscription_template_deployment" "this" { # If Azure cannot read a Failed extension, give upgrade.resend a new text, which can overwrite secrets that were set outside Terraform. For a 403, grant rights on deployments, or set deployments_enabled = false, which all modules but flux-configuration take. For any other error, see "A failed deployment" in docs/troubleshooting.md.
  # Not replace_triggered_by: under a caller's create_before_destroy the old one would outlive a failure, and no retry follow.
  for_each = local.labels

  name             = "${local.titles[each.value]}-${substr(local.nested_names[each.value], -6, 6)}-${local.planned}"
  location         = var.targets[each.value].location == null ? local.home : var.targets[each.value].location
  tags             = var.targets[each.value].tags
  template_content = sensitive(jsonencode(local.templates[each.value])) # only to keep plans short

  parameters_content = sensitive(jsonencode(merge(jsondecode(var.parameters[each.value]), {
    id           = { value = local.ids[each.value] }
    subscription = { value = local.parts[each.value][2] }
    group        = { value = local.parts[each.value][4] }
    parent       = { value = join("/", slice(local.parts[each.value], 6, 9)) }
    name         = { value = "${local.is_below_cluster ? "" : "${local.parts[each.value][8]}/"}${basename(local.ids[each.value])}" }
    deployment   = { value = local.nested_names[each.value] }
    }, [
    for first in var.targets[each.value].prerequisite[*] : {
      prerequisiteId   = { value = first.id }
      prerequisiteName = { value = "${local.parts[each.value][8]}/${basename(first.id)}" }
    }
  ]...)))

  dynamic "timeouts" {
    for_each = var.timeout[*]

    content {
      create = timeouts.value
    }
  }

  lifecycle {
    # It runs once. Azure never returns a secure parameter, so a comparison would always differ.
    ignore_changes = all

    precondition {
      condition     = local.has_location
      error_message = local.lacks_location
    }
  }
}
