variable "location" {
  description = "Region of the cluster, such as `westeurope` or `West Europe`."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9 ]*$", var.location))
    error_message = "location is not a region's name. Pass the cluster's location, such as \"westeurope\"."
  }
}

variable "name" {
  description = "Name of the extension on the cluster."
  type        = string
  default     = "azureml"
  nullable    = false
}

variable "training_enabled" {
  description = "Run training and batch jobs."
  type        = bool
  default     = false
  nullable    = false
}

variable "inference" {
  description = "Serve online endpoints. `service_type` is `loadBalancer`, `nodePort` or `clusterIP`. High availability needs three nodes. `tls_secret_name` names a Secret in `azureml` that holds cert.pem and key.pem. Null means no inference."
  type = object({
    service_type                   = string
    internal_load_balancer_enabled = optional(bool, false)
    high_availability_enabled      = optional(bool, true)
    insecure_connections_enabled   = optional(bool, false)
    tls_hostname                   = optional(string)
    tls_secret_name                = optional(string)
  })
  default = null

  validation {
    condition     = var.inference == null ? true : can(regex("(?i)^(loadBalancer|nodePort|clusterIP)$", var.inference.service_type))
    error_message = "inference.service_type is not a service type. Use \"loadBalancer\", \"nodePort\" or \"clusterIP\"."
  }

  validation {
    condition     = !try(var.inference.internal_load_balancer_enabled && lower(var.inference.service_type) == "nodeport", false)
    error_message = "inference asks for an internal load balancer, which a nodePort service does not have. Use \"loadBalancer\", or turn internal_load_balancer_enabled off."
  }

  validation {
    condition     = var.inference == null ? true : var.inference.insecure_connections_enabled || try(trimspace(var.inference.tls_hostname), "") != ""
    error_message = "inference uses TLS and so needs tls_hostname, the name in the certificate. Set it, or for a test cluster set insecure_connections_enabled = true."
  }
}

variable "tls" {
  description = "Certificate and key for inference, as PEM text. Null with `inference.tls_secret_name` or without TLS."
  type = object({
    certificate_pem = string
    private_key_pem = string
  })
  default   = null
  sensitive = true

  validation {
    # A loop, because Terraform 1.9 prints any field that a failed condition names, sensitive or not.
    condition = var.tls == null ? true : alltrue([
      for field, pem in var.tls :
      can(regex(field == "private_key_pem" ? "-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----" : "-----BEGIN CERTIFICATE-----", pem))
    ])
    error_message = "tls holds something other than the PEM text that its field names. Pass the file's contents, not its path and not base64, and check that key and certificate are not swapped."
  }
}

variable "components" {
  description = "Which bundled components to install. Turn off one that the cluster already has."
  type = object({
    nginx_ingress_enabled        = optional(bool, true)
    prometheus_operator_enabled  = optional(bool, true)
    volcano_enabled              = optional(bool, true)
    nvidia_device_plugin_enabled = optional(bool, false)
    dcgm_exporter_enabled        = optional(bool, false)
  })
  default  = {}
  nullable = false
}

variable "node_selector" {
  description = "Node labels that the extension and its workloads must run on. Write them as Kubernetes does: the module escapes the dots."
  type        = map(string)
  default     = {}
  nullable    = false
}
