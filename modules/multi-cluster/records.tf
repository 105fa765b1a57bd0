# An extension ignores changes to its type and train, so that letter case alone never
# reinstalls it. These records reinstall it when one of the two really changes.
#
# The extensions wait for these records, and a change to one waits for every planned
# delete. One failed delete would then strand the rest, so none may change with a pin.

locals {
  # State format: another spelling would reinstall every extension.
  caseless = { for key, install in local.installs : key => nonsensitive(lower("${var.extension_type} ${install.train}")) }

  # What a cluster would join with today: a digest of all that forces a replacement, and its ring's upgrade.
  shared_inputs = [var.name, { release_namespace = var.namespaces.release_namespace, target_namespace = var.namespaces.target_namespace }, try(values(var.plan), null)]
  joining = {
    for key, install in local.installs : key => nonsensitive({
      inputs  = nonsensitive(sha1(jsonencode([install.cluster_id, install.version, local.caseless[key], local.shared_inputs])))
      upgrade = can([local.listed[key], true][1]) ? nonsensitive(lower(join(" ", compact([local.listed[key].from_version, "to", install.version, install.train])))) : null
    })
  }
}

# The input follows the cluster's type and train. triggers_replace keeps what it joined with.
resource "terraform_data" "record" {
  for_each = local.joining

  input            = local.caseless[each.key]
  triggers_replace = each.value

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

# Changes when a ring enters or leaves upgrades.
resource "terraform_data" "listed" {
  input = join(", ", nonsensitive(keys(var.upgrades)))

  # Before 1.2.0 a record kept the type and train that its cluster joined with. These clusters have left them.
  triggers_replace = tomap({
    for key, record in local.records : key => local.caseless[key]
    if can([lower(record.triggers_replace), true][1]) && record.triggers_replace != local.caseless[key]
  })

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

# State format. 1.1.0 reinstalls a cluster when its entry here changes. Only the first plan on such a state can still change one.
resource "terraform_data" "moves" {
  input = terraform_data.listed.triggers_replace
}

module "unknown_records" {
  source = "../internal/unknown"

  values = {
    record   = { for key, record in local.records : key => record.id }
    approval = { for key, ring in local.ring_of : key => "${ring}${join("", local.approved)}" }
    listed   = { id = terraform_data.listed.id, output = terraform_data.listed.output }
  }
}

locals {
  # Under -refresh-only and import, the state can hold keys that the call no longer has.
  records = { for key, record in terraform_data.record : key => record if can([local.caseless[key], true][1]) }

  approved    = nonsensitive(var.reinstall_approved_rings)
  is_approved = { for key, unknown in module.unknown_records.is.approval : key => unknown ? false : contains(local.approved, local.ring_of[key]) }

  # A record can change although Azure already holds the new train. These are compared with Azure instead, in guard.tf.
  record_is_no_guide = {
    for key, is_new in module.unknown_records.is.record : key => anytrue([
      is_new,
      can([local.listed[key], true][1]),
      nonsensitive(var.adopting),
      module.unknown_records.is.listed.id,                                # the first plan after 1.1.0
      module.unknown_records.is.listed.output && !local.is_approved[key], # a failed upgrade may be undone
    ])
  }
}

# Each entry ends up an empty list. It is unknown at plan while the cluster's record changes, and that reinstalls the extension.
resource "terraform_data" "reinstall" {
  input = tomap({ for key, record in local.records : key => compact([local.record_is_no_guide[key] ? "" : substr(record.output, 0, 0)]) })

  # When the call was first applied, for module.rotation.
  triggers_replace = plantimestamp()

  # Every extension waits for this record, so a refusal here stops them all.
  depends_on = [module.report]

  lifecycle {
    ignore_changes = [triggers_replace]

    precondition {
      condition     = length(local.unknown_rings) == 0
      error_message = "No such ring: ${join(", ", local.unknown_rings)}. Add it to rings, or correct clusters, upgrades and reinstall_approved_rings. The rings are: ${join(", ", nonsensitive(keys(var.rings)))}."
    }

    precondition {
      condition     = length(setsubtract(nonsensitive(keys(var.cluster_protected_settings)), keys(var.clusters))) == 0
      error_message = "cluster_protected_settings has secrets for no cluster. Each of its keys must be a key of clusters, in the same letter case."
    }

    precondition {
      condition     = length(local.stray_from_versions) == 0
      error_message = "upgrades has from_versions for clusters that are not in that ring: ${join(", ", local.stray_from_versions)}. Use the keys of clusters, under their own ring."
    }

    precondition {
      condition     = length(local.listed) <= 500
      error_message = "upgrades covers ${length(local.listed)} clusters. Each takes one of the 800 deployments that Azure keeps for a subscription, so the limit is 500. Take finished rings out of upgrades, or split the ring."
    }
  }
}
