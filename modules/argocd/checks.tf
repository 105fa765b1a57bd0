# Finds what is wrong with the call.

locals {
  # By the start of their paths: each cluster as the caller wrote it, and in its exact type.
  cluster_inputs = merge(
    {
      for name in local.target_names : "target_clusters[\"${name}\"]." => { given = var.target_clusters[name], typed = local.targets[name] }
    },
    { for at in local.has_this_cluster ? ["this_cluster."] : [] : at => { given = var.this_cluster, typed = module.types.this_cluster } },
  )

  # None, if a map is unknown at plan.
  metadata = {
    for at, cluster in local.cluster_inputs :
    at => nonsensitive({ labels = nonsensitive(cluster.typed.labels), annotations = nonsensitive(cluster.typed.annotations) })
  }
}

module "inputs" {
  source = "../internal/inputs"

  objects = concat(
    [
      { at = "sso.", given = var.sso, fields = nonsensitive(keys(merge({}, local.sso))) },
      { at = "root_application.", given = var.root_application, fields = nonsensitive(keys(merge({}, local.root))) },
      { at = "workload_identity.", given = var.workload_identity, fields = setsubtract(module.identity.fields, ["federated_controllers"]) },
    ],
    [for at, cluster in local.cluster_inputs : { at = at, given = cluster.given, fields = nonsensitive(keys(cluster.typed)) }],
  )

  texts = flatten([
    { kind = "git_url", at = "root_application.url", text = try(local.root.url, null) },
    { kind = "object_name", at = "root_application.project", text = try(local.root.project, null) },
    [
      for at, maps in local.metadata : [
        [for field, map in maps : [for key, _ in map : { kind = "label_key", at = "${at}${field}[\"${key}\"]", text = key }]],
        [for key, value in maps.labels : { kind = "label_value", at = "${at}labels[\"${key}\"]", text = value }],
      ] if !local.metadata_is_unknown[at]
    ],
  ])
}

locals {
  # A caller may also ignore one of the module's keys, to let its value through.
  other_keys = concat(local.given_keys, [for key in local.ignored_keys : key if !contains(keys(local.derived), key)])

  # The list elements that the module writes, such as "server.volumes[0]". Helm would mix a caller's keys into them.
  own_elements = toset(flatten([
    for key in concat(keys(local.target_settings), keys(local.placement), keys(local.object_settings)) : regexall("^[^\\[]+\\[\\d+\\]", key)
  ]))

  collisions = [
    for element, is_left_alone in local.is_left_alone : {
      rule = "key_collision"
      message = join(" ", [
        "The module writes ${element}, and the call has or ignores a key in that element, so Helm would mix the two.",
        startswith(element, "extraObjects") ? "Give your own object the next free index." : join(" ", [
          "If your keys were never applied, start your own elements of that list at index ${length([for other in local.own_elements : other if split("[", other)[0] == split("[", element)[0]])}.",
          "If they were, Azure would keep them: follow \"Move your own list elements\" in the README of modules/argocd.",
        ]),
      ])
    } if !is_left_alone
  ]

  targets_this_cluster = nonsensitive(anytrue([
    for name, cluster in local.targets : name == "in-cluster" || can(regex("(?i)^${local.local_server}(:443)?/?$", cluster.url))
  ]))

  sign_in_off = !local.has_sso || nonsensitive(local.keeps_sign_in) ? [] : [{
    rule    = "sign_in_off"
    message = "The call has sso, but server.disable.auth turns all sign-in off, so whoever reaches Argo CD is its administrator. Set that setting to false."
  }]
}

module "report" {
  source = "../internal/report"

  name     = var.name
  clusters = [basename(var.cluster_id)]
  checks   = var.checks
  findings = concat(module.inputs.findings, local.collisions, local.sign_in_off)
}

# The extension waits for this record, so no -target skips it.
resource "terraform_data" "rules" {
  lifecycle {
    precondition {
      condition     = module.report.verdict.passed
      error_message = module.report.verdict.message
    }

    precondition {
      condition     = local.has_identity || !local.has_targets
      error_message = "target_clusters needs workload_identity, as which Argo CD signs in to those clusters. Give it."
    }

    precondition {
      condition     = !local.has_this_cluster || !local.targets_this_cluster
      error_message = "target_clusters has an entry with the name in-cluster or the url ${local.local_server}, and this_cluster has both. Rename a target that is another cluster. If it is this one, move its labels and annotations to this_cluster."
    }
  }
}
