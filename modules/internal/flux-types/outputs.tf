output "configurations" {
  description = "The configurations with their defaults, and with words spelt as Azure spells them."
  value = {
    for name, c in var.configurations : name => merge(c, {
      scope = lower(c.scope)

      git = nonsensitive(c.git == null) ? null : merge(c.git, {
        reference_type  = lower(c.git.reference_type)
        reference_value = coalesce(c.git.reference_value, "main")
        provider        = try({ azure = "Azure", generic = "Generic", github = "GitHub" }[lower(c.git.provider)], null)
      })

      kustomizations = {
        for key, k in c.kustomizations : key => merge(k, {
          path            = k.path == "" ? null : k.path
          substitute_from = [for from in k.substitute_from : merge(from, { kind = lower(from.kind) == "secret" ? "Secret" : "ConfigMap" })]
        })
      }
    })
  }
}
