package test

import (
	"path"
	"strings"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const backupPage = "modules/backup/README.md"

const (
	instanceAddress = "azurerm_data_protection_backup_instance_kubernetes_cluster.this[0]"
	policyAddress   = "azurerm_data_protection_backup_policy_kubernetes_cluster.this[0]"
)

type backupOutputs struct {
	Policy   string `json:"backup_policy_id"`
	Instance string `json:"backup_instance_id"`
	State    string `json:"protection_state"`
}

// backupRecipe gives the HCL under a heading of Backup's page.
func (s *stack) backupRecipe(heading string) string {
	s.t.Helper()
	return asInTheTests.Replace(s.documented(backupPage, heading, "hcl"))
}

var policiesCannotChange = fakearm.Options{ProtectionStates: protectedAtOnce.ProtectionStates, KeepsPolicies: true}

func keptFor(days string) args { return args{"schedule": "{ retention_days = " + days + " }"} }

func existingPolicy(name string) args {
	return args{"existing_policy": `{ id = "` + example.VaultID + "/backupPolicies/" + name + `" }`}
}

// policyInUse gives the name of the instance's policy, and checks that the output agrees.
func (s *stack) policyInUse(call string) string {
	s.t.Helper()
	outputs := output[backupOutputs](s, call)
	assert.Contains(s.t, s.azure.Holdings()[strings.ToLower(outputs.Instance)], `"policyId":`+quote(outputs.Policy))
	return path.Base(outputs.Policy)
}

const instanceWouldGo = "The backup instance or its policy in Azure differs from the call"

func backupOf(cluster string, more args) args {
	return ready("backup", cluster, args{
		"cluster_principal_id":       quote(example.ClusterPrincipal),
		"vault":                      `{ id = ` + quote(example.VaultID) + `, location = "West Europe", principal_id = ` + quote(example.VaultPrincipal) + ` }`,
		"storage_container_id":       quote(example.ContainerID),
		"snapshot_resource_group_id": quote(example.SnapshotGroupID),
		"role_wait_seconds":          "0",
	}).with(more)
}

var noSharedRoles = args{"shared_roles": `{ vault_on_account_enabled = sensitive(false), vault_on_snapshots_enabled = false, cluster_on_snapshots_enabled = false }`}

// protectedAtOnce keeps the output protection_state still, for a test that expects an empty plan.
var protectedAtOnce = fakearm.Options{ProtectionStates: []string{"ProtectionConfigured"}}

// asInTheTests puts the stand-in's IDs where Backup's page names the reader's resources.
var asInTheTests = strings.NewReplacer(
	"azurerm_storage_account.this.id", quote(example.StorageAccountID),
	"azurerm_resource_group.snapshots.id", quote(example.SnapshotGroupID),
	"azurerm_data_protection_backup_vault.this.identity[0].principal_id", quote(example.VaultPrincipal),
	"azurerm_data_protection_backup_vault.this.id", quote(example.VaultID),
)
