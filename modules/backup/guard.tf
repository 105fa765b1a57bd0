# The provider can update neither the backup instance nor a policy, so both ignore every change. update.tf sends what
# Azure can change in place, and any other difference from Azure is refused here.

locals {
  # For each input, what Azure holds and what the call asks.
  policy = [
    for held in azurerm_data_protection_backup_policy_kubernetes_cluster.this :
    { id = held.id, values = { "vault.id" = ["${held.resource_group_name}/${held.vault_name}", "${local.vault[4]}/${local.vault[8]}"] } }
  ]

  instance = [
    for held in azurerm_data_protection_backup_instance_kubernetes_cluster.this : { id = held.id, values = {
      "names.instance"             = [held.name, local.instance_name]
      "vault.id"                   = [held.vault_id, local.vault_id]
      "vault.location"             = [replace(held.location, " ", ""), replace(var.vault.location, " ", "")]
      "cluster_id"                 = [held.kubernetes_cluster_id, module.extension.cluster_id]
      "snapshot_resource_group_id" = [held.snapshot_resource_group_name, try(local.snapshot_groups["own"][4], "")]
    } }
  ]
}

module "guard" {
  source = "../internal/guard"

  adopting  = var.adopting
  resources = merge({ for policy in local.policy : "policy" => policy }, { for instance in local.instance : "instance" => instance })

  refusals = [local.container_refusal, local.update_refusal]

  words = {
    what        = "The backup instance or its policy"
    way_through = <<-EOT
      Deleting the instance can cost its recovery points. If the vault has soft delete, which is azurerm's default, Azure may also refuse to create the instance again, and the cluster is then left with no backup.
      To stay protected, follow "Change the vault or the snapshot group" in this module's README. For a new cluster beside the old one, follow "Replace a running cluster". If the cluster was lost, follow "Restore".
      To delete the instance anyway, apply with -replace='<call>.azurerm_data_protection_backup_instance_kubernetes_cluster.this[0]'. For a new vault, also delete the first policy, with -replace='<call>.azurerm_data_protection_backup_policy_kubernetes_cluster.this[0]'.
      A new name, vault, cluster or snapshot group also passes with prevent_replacement = false. That deletes the instance, and for a new vault or cluster the first policy. Either way, roles and trusted access are replaced to match.
    EOT
  }
}
