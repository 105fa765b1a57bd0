# Generated from the root module's variables.tf by "make pre-commit". Do not edit.

variable "cluster_id" {
  description = "Resource ID of the AKS cluster, in any letter case."
  type        = string
  nullable    = false
}

variable "release" {
  description = <<-EOT
    What to install. A change upgrades in place. Set one field at most. Neither means auto-upgrade on the Stable train.

    - `extension_version`: a version to pin, which stops patches.
    - `release_train`: a train to follow, such as `Preview`.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "upgrade" {
  description = <<-EOT
    Options for the deployment that moves a changed `release` in place. Rarely needed.

    - `location`: the region where Azure keeps the deployment's record. Null means that of the cluster's resource group.
    - `release_train`: the train that a pin is looked up on. Null means the one that Azure holds.
    - `resend`: any text, such as a date. A new one sends the whole call again, as a `Failed` extension needs. For one day from then, a deployment can overwrite secrets that were set outside Terraform.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "deployments_enabled" {
  description = "False plans no template deployment, for an identity with no rights on the subscription. What needs one then fails the plan, with a step that needs none."
  type        = bool
  default     = true
  nullable    = false
}

variable "configuration_settings" {
  description = "Public settings, keyed by Helm value path. A null value is left out. Azure keeps a key that you remove."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "configuration_protected_settings" {
  description = "Secret settings. Azure replaces this map whole, so pass every key each time. The values are kept in the state."
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "timeouts" {
  description = <<-EOT
    How long to wait for the extension, such as `45m`.

    - `create`, `delete`: null means 30 minutes.
    - `update`: also the wait for an upgrade. Null means 30 minutes, and 3 hours for an upgrade.
    - `read`: null means 5 minutes.
  EOT
  type        = map(string)
  default     = null
}

variable "prevent_replacement" {
  description = "The guard: fails a plan in which a change could be made only by deleting something and creating it again. `-replace` passes."
  type        = bool
  default     = true
  nullable    = false
}

variable "adopting" {
  description = "Set for the run that imports or moves in what already exists. It fails a plan that would create, replace or upgrade it instead."
  type        = bool
  default     = false
  nullable    = false
}

variable "checks" {
  description = <<-EOT
    What to do about a finding, which is something that is probably wrong.

    - `level`: `error`, the default, fails on a leak, a lost value or what cannot work, and warns on the rest. `strict` fails on every finding, `warn` on none, and `off` prints nothing.
    - `ignore`: a list of rule names and setting keys to pass over.
  EOT
  type        = any
  default     = {}
  nullable    = false
}
