variable "configurations" {
  description = "Flux configurations by name. modules/flux describes the fields."
  type = map(object({
    namespace                         = optional(string)
    scope                             = optional(string, "namespace")
    continuous_reconciliation_enabled = optional(bool, true)
    sync_interval_in_seconds          = optional(number, 600)
    timeout_in_seconds                = optional(number, 600)
    local_auth_reference              = optional(string)
    git = optional(object({
      url             = string
      reference_type  = optional(string, "branch")
      reference_value = optional(string, "main")
      provider        = optional(string)
      ssh_known_hosts = optional(string)
    }))
    bucket = optional(object({
      url         = string
      name        = string
      tls_enabled = optional(bool, true)
    }))
    blob = optional(object({
      container_url              = string
      managed_identity_client_id = optional(string)
    }))
    kustomizations = map(object({
      path                       = optional(string)
      depends_on                 = optional(list(string), [])
      garbage_collection_enabled = optional(bool, false)
      recreating_enabled         = optional(bool, false)
      wait_enabled               = optional(bool, true)
      sync_interval_in_seconds   = optional(number, 600)
      retry_interval_in_seconds  = optional(number, 600)
      timeout_in_seconds         = optional(number, 600)
      substitute                 = optional(map(string), {})
      substitute_from = optional(list(object({
        kind     = string
        name     = string
        optional = optional(bool, false)
      })), [])
    }))
  }))
  nullable = false

  validation {
    condition     = alltrue([for c in var.configurations : length(c.kustomizations) > 0])
    error_message = "A configuration has no kustomization, so it would apply nothing. Add one, such as kustomizations = { all = {} } for the whole source."
  }

  validation {
    condition = alltrue([
      for name in flatten([for key, c in var.configurations : [key, keys(c.kustomizations)]]) : can(regex("^[a-z0-9]([a-z0-9-]{0,28}[a-z0-9])?$", name))
    ])
    error_message = "A configuration or a kustomization has a name that Azure refuses. Use 1 to 30 lower-case letters, digits and inner hyphens."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        for name, k in c.kustomizations : [for other in k.depends_on : other != name && contains(keys(c.kustomizations), other)]
      ]
    ]))
    error_message = "A depends_on names no other kustomization of the same configuration, so Flux would wait for ever. Correct: ${join(", ", flatten([for key, c in var.configurations : [for name, k in c.kustomizations : [for other in k.depends_on : "${key}/${name} -> ${other}" if other == name || !contains(keys(c.kustomizations), other)]]]))}."
  }

  validation {
    condition = alltrue(flatten([
      for c in var.configurations : [
        contains(["namespace", "cluster"], lower(c.scope)),
        [for git in c.git[*] : contains(["branch", "tag", "semver", "commit"], lower(git.reference_type)) && contains(["generic", "azure", "github"], lower(coalesce(git.provider, "generic")))],
        [for k in c.kustomizations : [for from in k.substitute_from : can(regex("(?i)^(configmap|secret)$", from.kind))]],
      ]
    ]))
    error_message = "A configuration has a word that Azure does not know. scope is namespace or cluster. git.reference_type is branch, tag, semver or commit. git.provider is Generic, Azure or GitHub. A kind in substitute_from is ConfigMap or Secret."
  }

  validation {
    condition = alltrue([
      for seconds in flatten([
        for c in var.configurations : [c.sync_interval_in_seconds, c.timeout_in_seconds, [for k in c.kustomizations : [k.sync_interval_in_seconds, k.retry_interval_in_seconds, k.timeout_in_seconds]]]
      ]) : seconds >= 1 && seconds <= 35791394 && floor(seconds) == seconds
    ])
    error_message = "A field that ends in _in_seconds is not a whole number from 1 to 35,791,394. Write 600 for ten minutes."
  }
}
