package test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const (
	instanceAddress = "azurerm_data_protection_backup_instance_kubernetes_cluster.this[0]"
	policyAddress   = "azurerm_data_protection_backup_policy_kubernetes_cluster.this[0]"
)

type backupOutputs struct {
	Policy   string `json:"backup_policy_id"`
	Instance string `json:"backup_instance_id"`
	State    string `json:"protection_state"`
}

func TestNothingDeletesTheBackupInstanceUnderTheGuard(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	call := backupOf("aks", noSharedRoles)
	s.call(calls{"backup": call})
	s.apply()
	made := output[backupOutputs](s, "backup")

	require.NoError(t, s.azure.Rewrite(made.Policy, "P7D", "P30D"))
	s.refuses(instanceWouldGo)
	s.call(calls{"backup": call.with(guardOff).with(args{"schedule": "{ retention_days = 30 }"})})
	assert.Empty(t, s.plan().destroys(), "a call that is edited to match Azure replaces nothing, even with the guard off")
	require.NoError(t, s.azure.Rewrite(made.Policy, "P30D", "P7D"))

	for _, c := range []struct {
		change args
		says   string
	}{
		{args{"vault": strings.Replace(call["vault"], quote(example.VaultID), afterApply(example.VaultID), 1)}, instanceWouldGo},
		{args{"schedule": "{ retention_days = " + afterApply("7") + " }"}, instanceWouldGo},
		{args{"schedule": `{ time_zone = "UTC", retention_rules = [{ name = "a", priority = 1, duration = "P1W", days_of_week = ["Monday"] }] }`}, `the call has "a 1 P1W Monday"`},
		{args{"backups_enabled": "false"}, "would delete the backup instance"},
		{args{"existing_policy": "{ id = " + quote(made.Policy) + " }"}, "would delete the backup policy"},
		{args{"storage_container_id": quote(example.ContainerID + "-2")}, "The storage container would change"},
		{args{"configuration_settings": `{ "configuration.backupStorageLocation.bucket" = "other" }`}, "The storage container would change"},
		{guardOff.with(adopting).with(args{"names": `{ instance = "other" }`}), `the call has "other"`},
	} {
		s.call(calls{"backup": call.with(c.change)})
		s.refuses(c.says)
	}

	s.call(calls{"backup": call})
	s.plansNothing()
	s.azure.Remove(made.Instance)
	s.apply()
	assert.Equal(t, []string{"PUT backupInstances/" + path.Base(made.Instance)}, summary(s.azure.TakeWrites()), "a deleted instance returns")

	s.azure.Remove(made.Instance)
	s.azure.Remove(made.Policy)
	s.apply()
	assert.Len(t, s.azure.TakeWrites(), 2, "and so does a deleted policy")

	for _, step := range []struct {
		change  args
		flags   []string
		deletes int
	}{
		{args{"schedule": "{ retention_days = 30 }"}, []string{"-replace=module.backup." + instanceAddress, "-replace=module.backup." + policyAddress}, 2},
		{args{"names": `{ instance = "second" }`, "storage_container_id": quote(example.ContainerID + "-2"), "prevent_replacement": "false"}, nil, 1},
		{args{"prevent_replacement": ""}, nil, 0},
		{args{"backups_enabled": "false", "prevent_replacement": "false"}, nil, 2},
		{args{"prevent_replacement": ""}, nil, 0},
	} {
		call = call.with(step.change)
		s.call(calls{"backup": call})
		s.apply(step.flags...)
		assert.Len(t, deletes(matching(s.azure.TakeWrites(), "/backupVaults/")), step.deletes, step.change)
	}
}

func TestALostClusterKeepsItsBackupsUntilItsSuccessorHasItsOwn(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	s.call(calls{"backup": backupOf("lost", nil)})
	s.apply()
	old := output[backupOutputs](s, "backup")

	s.azure.Remove(fakearm.ClusterID("lost"))
	s.call(calls{"backup": backupOf("successor", nil)})
	s.refuses(instanceWouldGo, `follow "Restore"`)

	s.followIn(backupPage, "Keep the old instance")
	successor := backupOf("successor", args{"cluster_principal_id": quote(example.IdentityPrincipal), "storage_container_id": quote(example.ContainerID + "-2")})
	s.call(calls{"backup": successor.with(args{"backups_enabled": "false"})})
	s.followIn(backupPage, "Prepare the successor")
	prepared := s.azure.TakeWrites()
	assert.Empty(t, matching(prepared, "/backupVaults/"))
	puts := slices.DeleteFunc(prepared, func(r fakearm.Request) bool { return r.Method != http.MethodPut })
	assert.Contains(t, grants(t, puts), grant{example.IdentityPrincipal, fakearm.RoleDefinitionID("Contributor"), example.SnapshotGroupID})

	s.call(calls{"backup": successor})
	s.followIn(backupPage, "Resume backups")
	assert.Empty(t, deletes(s.azure.TakeWrites()))
	resumed := output[backupOutputs](s, "backup")
	assert.NotEqual(t, old, resumed)
	for _, id := range []string{old.Instance, old.Policy, resumed.Instance} {
		assert.Contains(t, s.azure.IDs(), strings.ToLower(id))
	}

	s.call(calls{"backup": successor.with(args{"backups_enabled": "false"})})
	s.refuses("would delete the backup instance")
}

func TestAnInstanceInAnImmutableVaultIsLeftBehindWithItsRoles(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	s.call(calls{"backup": backupOf("aks", nil)})
	s.apply()
	old := output[backupOutputs](s, "backup")

	moved := backupOf("aks", args{"snapshot_resource_group_id": quote(example.SnapshotGroupID + "-2"), "names": `{ instance = "second", policy = "second" }`})
	s.call(calls{"backup": moved.with(guardOff)})
	s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Path: "/backupInstances/", Status: http.StatusBadRequest})
	s.fails("apply", "-auto-approve")

	s.call(calls{"backup": moved})
	s.followIn(backupPage, "Keep the old instance")
	assert.Contains(t, s.plan().destroys(), `module.backup.azurerm_role_assignment.this["vault_manages_snapshots"]`, "why the recipe has a second step")
	s.followIn(backupPage, "An immutable vault")
	s.apply()
	kept := strings.Join(s.azure.IDs(), "\n")
	assert.Contains(t, kept, strings.ToLower(old.Instance))
	for _, group := range []string{example.SnapshotGroupID, example.SnapshotGroupID + "-2"} {
		assert.Equal(t, 4, strings.Count(kept, strings.ToLower(group)+"/providers/microsoft.authorization/roleassignments/"), group)
	}
}

func TestAHandBuiltBackupIsAdoptedWithoutAWrite(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for _, way := range []string{"moved", "imported"} {
		parallel(t, way, func(t *testing.T) {
			s := newStack(t, protectedAtOnce)
			s.write("main.tf", read(t, "test/fixtures/hand-built-backup/main.tf"))
			s.init()
			s.apply()

			blocks := s.documented(backupPage, "Adopt a hand-built set", "hcl")
			if way == "imported" {
				blocks = s.asImports(blocks)
			}
			s.write("adopt.tf", blocks)
			call := backupOf("aks", noSharedRoles.with(adopting).with(args{
				"name":                   `"backup"`,
				"configuration_settings": `{ "configuration.backupStorageLocation.config.useAAD" = null, "configuration.backupStorageLocation.config.storageAccountURI" = null }`,
				"contents":               `{ cluster_scoped_resources_enabled = false, excluded_namespaces = ["scratch"] }`,
				"schedule": `{
					interval_hours = 168, start_time = "2024-01-02T03:00:00+00:00", retention_days = 14
					retention_rules = [{ name = "Quarterly", priority = 20, duration = "P84D", days_of_week = ["Thursday"], weeks_of_month = ["First"] }]
				}`,
			}))
			s.call(calls{"backup": call})
			s.refuses(`names.instance: Azure has "aks"`)

			s.call(calls{"backup": call.with(args{"names": `{ instance = "aks", policy = "weekly", trusted_access = "vault" }`})})
			s.apply()
			assert.Empty(t, summary(s.azure.TakeWrites()))
			s.plansNothing()
		})
	}
}

// asImports turns moved blocks into import blocks, and empties the state.
func (s *stack) asImports(moves string) string {
	s.t.Helper()
	text, err := terraform.RunTerraformCommandAndGetStdoutE(s.t, s.Options(), "show", "-json")
	require.NoError(s.t, err)
	var state tfjson.State
	require.NoError(s.t, json.Unmarshal([]byte(text), &state))
	require.NoError(s.t, os.Remove(filepath.Join(s.Dir, "terraform.tfstate")))

	var imports string
	for _, block := range blocks(parseText(s.t, "moved.tf", moves), "moved") {
		move := sourceOf(block.Body, moves)
		i := slices.IndexFunc(state.Values.RootModule.Resources, func(r *tfjson.StateResource) bool { return r.Address == move["from"] })
		require.GreaterOrEqual(s.t, i, 0, move["from"])
		to := strings.Replace(strings.TrimPrefix(move["to"], "module."), "_kubernetes_cluster.this", "_kubernetes_cluster.this[0]", 1)
		imports += importBlock(to, fmt.Sprint(state.Values.RootModule.Resources[i].AttributeValues["id"]))
	}
	return imports
}
