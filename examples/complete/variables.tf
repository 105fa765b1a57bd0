variable "name" {
  description = "Name of the resource group and of the cluster."
  type        = string
  default     = "aks-extension-example"
}

variable "location" {
  description = "Region to build in."
  type        = string
  default     = "westeurope"
}

variable "vm_size" {
  description = "Size of both nodes."
  type        = string
  default     = "Standard_D4s_v5"
}

variable "tags" {
  description = "Tags of the resource group."
  type        = map(string)
  default     = {}
}

variable "flux_version" {
  description = "Version of Flux to pin. Null follows Stable."
  type        = string
  default     = null
}

variable "flux_resend" {
  description = "A new text sends the whole call to Azure again."
  type        = string
  default     = null
}

variable "flux_settings" {
  description = "Public settings of Flux."
  type        = map(string)
  default     = { "helm-controller.detectDrift" = "true" }
}

variable "flux_protected_settings" {
  description = "Protected settings of Flux. It documents none: the live test passes a canary."
  type        = map(string)
  default     = {}
  sensitive   = true
}
