# After a failed update the provider records secrets that never arrived, and plans
# nothing more. One record follows the secrets at once, the other only after they
# were sent. So if only the second is about to change, the last attempt failed.
#
# The count is on each record and not on the module. Secrets that are unknown at plan
# can turn out to be none, and an apply fails if a module with resources loses its instance.

# A plan prints a record's old input as its output, sensitive or not. The salt, which
# no plan prints, keeps a reader from testing guesses at the secrets against that.
resource "terraform_data" "salt" {
  count = var.has_secrets ? 1 : 0

  input            = plantimestamp()
  triggers_replace = sensitive(uuid())

  lifecycle {
    ignore_changes = all
  }
}

locals {
  # State format: any other digest would hide a failure in the first plan.
  digest = nonsensitive(sha256(join("", terraform_data.salt[*].triggers_replace, [var.secrets])))
}

resource "terraform_data" "attempted" {
  count = var.has_secrets ? 1 : 0
  input = local.digest
}

resource "terraform_data" "sent" {
  count      = var.has_secrets ? 1 : 0
  input      = local.digest
  depends_on = [var.resource_ids]
}

module "unknown" {
  source = "../unknown"
  count  = var.has_secrets ? 1 : 0

  values = {
    changes = { attempted = one(terraform_data.attempted[*].output), sent = one(terraform_data.sent[*].output) }
    creates = { sent = one(terraform_data.sent[*].id), a_resource = join("", var.resource_ids) }
  }
}

moved {
  from = terraform_data.salt
  to   = terraform_data.salt[0]
}

moved {
  from = terraform_data.attempted
  to   = terraform_data.attempted[0]
}

moved {
  from = terraform_data.sent
  to   = terraform_data.sent[0]
}
