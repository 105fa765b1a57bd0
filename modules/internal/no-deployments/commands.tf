# The commands that change a release with rights on the cluster alone.

locals {
  kind = yamldecode(file("${path.module}/../kinds.yaml")).extension

  # What a command needs of each extension. A sensitive value is left to the reader.
  words = [
    for e in var.behind : {
      for name, text in {
        subscription = split("/", e.held.cluster_id)[2]
        group        = split("/", e.held.cluster_id)[4]
        cluster      = split("/", e.held.cluster_id)[8]
        name         = e.held.name
        release      = coalesce(e.pin, e.train)
      } : name => nonsensitive(issensitive(text) ? "<${name}>" : replace(text, "'", "'\\''"))
    }
  ]

  is_pinned = [for e in var.behind : nonsensitive(e.pin != null)]
  types     = [for e in var.behind : nonsensitive(lower(e.held.extension_type))]

  updates = [
    for i, w in local.words : join(" ", [
      "az k8s-extension update --subscription '${w.subscription}' --resource-group '${w.group}' --cluster-name '${w.cluster}'",
      "--cluster-type managedClusters --name '${w.name}' --${local.is_pinned[i] ? "version" : "release-train"} '${w.release}'",
      "--auto-upgrade-minor-version ${!local.is_pinned[i]}",
    ])
  ]

  # For Backup, that command drops the version and turns auto-upgrade on.
  patches = [
    for i, w in local.words : join("", [
      "az rest --method patch --url '/subscriptions/${w.subscription}/resourceGroups/${w.group}/providers/Microsoft.ContainerService",
      "/managedClusters/${w.cluster}/providers/${local.kind.type}/${w.name}?api-version=${local.kind.api_version}'",
      " --body '{\"properties\": {\"autoUpgradeMinorVersion\": false, \"version\": \"${w.release}\"}}'",
    ])
  ]

  commands = [
    for i, type in local.types : type == "microsoft.dataprotection.kubernetes" && local.is_pinned[i] ? local.patches[i] : local.updates[i]
  ]
}
