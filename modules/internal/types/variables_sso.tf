variable "sso" {
  description = "See modules/argocd."
  type = object({
    url              = string
    client_id        = string
    tenant_id        = string
    admin_group_ids  = optional(list(string), [])
    reader_group_ids = optional(list(string), [])
    extra_policy     = optional(string)
  })
  default = null

  validation {
    condition     = var.sso == null ? true : can(regex("^https://[^\\s/?#]+(/[^\\s?#]*)?$", var.sso.url)) && !can(regex("/auth/callback/?$", var.sso.url))
    error_message = "sso.url must be the https address where users reach Argo CD, such as \"https://argocd.example.com\", without /auth/callback."
  }

  validation {
    condition = var.sso == null ? true : alltrue([
      for id in concat([var.sso.client_id, var.sso.tenant_id], var.sso.admin_group_ids, var.sso.reader_group_ids) : can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", id))
    ])
    error_message = "sso has a client, tenant or group ID that is not a GUID. Give each group's object ID, and not its name."
  }
}
