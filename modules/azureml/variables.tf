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
  description = <<-EOT
    Serve online endpoints. Null means no inference.

    - `service_type`: `loadBalancer`, `nodePort` or `clusterIP`.
    - `internal_load_balancer_enabled`: give the load balancer a private address.
    - `high_availability_enabled`: run three routers, which needs three nodes.
    - `insecure_connections_enabled`: serve plain HTTP, for a test cluster.
    - `tls_hostname`: the name in the certificate.
    - `tls_secret_name`: a Secret in `azureml` that holds cert.pem and key.pem, in place of `tls`.
  EOT
  type        = map(string)
  default     = null

  validation {
    condition = length(setsubtract(
      keys(merge({}, var.inference)),
      [
        "service_type", "internal_load_balancer_enabled", "high_availability_enabled",
        "insecure_connections_enabled", "tls_hostname", "tls_secret_name",
      ],
    )) == 0
    error_message = one([
      for fields in [
        [
          "service_type", "internal_load_balancer_enabled", "high_availability_enabled",
          "insecure_connections_enabled", "tls_hostname", "tls_secret_name",
        ],
      ] :
      "inference has no field ${nonsensitive(join(", ", setsubtract(keys(merge({}, var.inference)), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    condition     = alltrue([for field, value in merge({}, var.inference) : can(tobool(value)) if endswith(field, "_enabled")])
    error_message = "inference has a switch that is neither true nor false. Write one of the two, in lower case."
  }

  validation {
    condition     = var.inference == null ? true : can(regex("(?i)^(loadBalancer|nodePort|clusterIP)$", var.inference.service_type))
    error_message = "inference.service_type is not a service type. Use \"loadBalancer\", \"nodePort\" or \"clusterIP\"."
  }

  validation {
    condition     = !try(var.inference.internal_load_balancer_enabled && lower(var.inference.service_type) == "nodeport", false)
    error_message = "inference asks for an internal load balancer, which a nodePort service does not have. Use \"loadBalancer\", or turn internal_load_balancer_enabled off."
  }

  validation {
    condition = (
      var.inference == null ? true :
      try(var.inference.insecure_connections_enabled, null) == "true" || try(trimspace(var.inference.tls_hostname), "") != ""
    )
    error_message = "inference uses TLS and so needs tls_hostname, the name in the certificate. Set it, or for a test cluster set insecure_connections_enabled = true."
  }
}

variable "tls" {
  description = <<-EOT
    The certificate for inference. Null with `inference.tls_secret_name` or without TLS.

    - `certificate_pem`, `private_key_pem`: PEM text. The module encodes it.
  EOT
  type        = map(string)
  default     = null
  sensitive   = true

  validation {
    condition = length(setsubtract(keys(merge({}, var.tls)), ["certificate_pem", "private_key_pem"])) == 0
    error_message = one([
      for fields in [["certificate_pem", "private_key_pem"]] :
      "tls has no field ${nonsensitive(join(", ", setsubtract(keys(merge({}, var.tls)), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }

  validation {
    # A loop, because Terraform 1.9 prints any field that a failed condition names, sensitive or not.
    condition = var.tls == null ? true : alltrue([
      for field, pem in merge({ certificate_pem = "", private_key_pem = "" }, var.tls) :
      can(regex(field == "private_key_pem" ? "-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----" : "-----BEGIN CERTIFICATE-----", pem))
    ])
    error_message = "tls holds something other than the PEM text that its field names. Pass the file's contents, not its path and not base64, and check that key and certificate are not swapped."
  }
}

variable "components" {
  description = <<-EOT
    Which bundled components to install. Turn off one that the cluster already has.

    - `nginx_ingress_enabled`, `prometheus_operator_enabled`, `volcano_enabled`: on by default.
    - `nvidia_device_plugin_enabled`, `dcgm_exporter_enabled`: for GPU nodes, off by default.
  EOT
  type        = map(bool)
  default     = {}
  nullable    = false

  validation {
    condition = length(setsubtract(
      keys(var.components),
      ["nginx_ingress_enabled", "prometheus_operator_enabled", "volcano_enabled", "nvidia_device_plugin_enabled", "dcgm_exporter_enabled"],
    )) == 0
    error_message = one([
      for fields in [
        [
          "nginx_ingress_enabled", "prometheus_operator_enabled", "volcano_enabled",
          "nvidia_device_plugin_enabled", "dcgm_exporter_enabled",
        ],
      ] :
      "components has no field ${nonsensitive(join(", ", setsubtract(keys(var.components), fields)))}. Its fields are: ${join(", ", fields)}."
    ])
  }
}

variable "node_selector" {
  description = "Node labels that the extension and its workloads must run on. Write them as Kubernetes does: the module escapes the dots."
  type        = map(string)
  default     = {}
  nullable    = false
}
