variable "plans" {
  description = "By their time, the plans that sent secrets and did not finish: whether this plan is the first to notice, and whether an install of theirs is still to do."
  type        = map(object({ is_newly_noticed = bool, still_installs = bool }))
  nullable    = false
}

variable "secrets" {
  description = "By target, or under \"\" for all: when its secrets were sent, and their digest."
  type        = map(object({ sent_at = string, digest = string }))
  nullable    = false
}

variable "first_attempts" {
  description = "For each target, the time of the plan that first tried to create it."
  type        = map(string)
  nullable    = false
}

variable "installing" {
  description = "The targets that this plan creates."
  type        = set(string)
  nullable    = false
}

variable "after" {
  description = "Any text that is known only after the deployments."
  type        = string
}
