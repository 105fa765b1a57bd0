# Argo CD's own objects: a Secret for each cluster, and the first Application. They travel as YAML text under one key, because
# Azure keeps a key that is removed, and because text keeps its types.

locals {
  has_this_cluster = nonsensitive(var.this_cluster != null)
  has_application  = nonsensitive(var.root_application != null)
  root             = module.types.root_application

  local_server = "https://kubernetes.default.svc"

  # By the Secret's name.
  clusters = merge(
    {
      for name in local.has_identity ? local.target_names : [] : "target-${name}" => {
        given = local.targets[name]

        # The line break makes yamlencode write the JSON as it is, with no backslash before each quote.
        data = { name = name, server = trimsuffix(local.targets[name].url, "/"), config = "${jsonencode(local.sign_ins[name])}\n" }
      }
    },
    {
      for secret in local.has_this_cluster ? ["this-cluster"] : [] :
      secret => { given = module.types.this_cluster, data = { name = "in-cluster", server = local.local_server } }
    },
  )

  secrets = {
    for name, cluster in local.clusters : name => {
      apiVersion = "v1"
      kind       = "Secret"
      stringData = cluster.data

      metadata = {
        name      = name
        namespace = var.namespace
        labels = merge(
          { for key, value in cluster.given.labels : key => value if value != null },
          { "argocd.argoproj.io/secret-type" = "cluster" },
        )
        annotations = { for key, value in cluster.given.annotations : key => value if value != null }
      }
    }
  }

  # Given a directory, Argo CD no longer looks for a Kustomization or a chart, so the Application has one only if the call needs it.
  directory = !local.has_application ? null : merge(
    { for field in local.root.recurse_enabled ? ["recurse"] : [] : field => true },
    { for glob in compact([local.root.include]) : "include" => glob },
  )

  application = {
    for name in local.has_application ? ["root"] : [] : name => {
      apiVersion = "argoproj.io/v1alpha1"
      kind       = "Application"

      # A hook, since its CRD comes in the same release. Helm deletes and recreates a hook in each upgrade, so a finalizer would delete the workloads.
      metadata = { name = name, namespace = var.namespace, annotations = { "helm.sh/hook" = "post-install,post-upgrade" } }

      spec = {
        project     = local.root.project
        destination = { server = local.local_server, namespace = var.namespace }

        source = merge(
          { repoURL = local.root.url, path = local.root.path, targetRevision = coalesce(local.root.revision, "HEAD") },
          { for field in length(local.directory) > 0 ? ["directory"] : [] : field => local.directory },
        )

        syncPolicy = merge(
          { automated = { selfHeal = true, prune = local.root.prune_enabled } },
          { for field in length(local.root.sync_options) > 0 ? ["syncOptions"] : [] : field => local.root.sync_options },
        )
      }
    }
  }

  documents = { for name, object in merge(local.secrets, local.application) : name => yamlencode(object) }

  # The comment keeps the text from being empty, which could not be sent.
  objects_yaml = join("---\n", concat(["# The objects of the Terraform module.\n"], values(local.documents)))

  # The chart takes the text for a template, so "{{" is quoted. Helm may drop a backslash, so the template prints each one,
  # with the brace before it, since "{{{" does not parse.
  objects_text = replace(replace(local.objects_yaml, "{{", "{{ \"{{\" }}"), "/(\\{?)\\\\/", "{{ printf \"$${1}%c\" 92 }}")

  object_settings = { for index in terraform_data.objects_index[*].input : "extraObjects[${index}]" => local.objects_text }
}

# One sensitive value, such as a certificate from kube_config, hides the whole text in a plan. This record shows the inputs one by one.
# They are not its input, because a plan prints a record's old output, which keeps no mark.
resource "terraform_data" "objects" {
  count = module.once.had.objects ? 1 : 0

  triggers_replace = { target_clusters = local.targets, this_cluster = module.types.this_cluster, root_application = local.root }
}
