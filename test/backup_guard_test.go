package test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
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

func TestNothingDeletesTheBackupInstanceUnderTheGuard(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	call := backupOf("aks", noSharedRoles)
	s.call(calls{"backup": call})
	s.apply()
	made := output[backupOutputs](s, "backup")

	for _, c := range []struct {
		change args
		says   string
	}{
		{args{"vault": strings.Replace(call["vault"], quote(example.VaultID), afterApply(example.VaultID), 1)}, instanceWouldGo},
		{args{"schedule": "{ retention_days = " + afterApply("7") + " }"}, "is unknown until apply, so the plan cannot tell whether to change the backup instance"},
		{args{"backups_enabled": "false"}, "would delete the backup instance and policy"},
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
}

func TestEveryStepThatBackupAdvisesDeletesOnlyWhatItsMessageNames(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	words := map[string]string{"backupInstances": "instance", "backupPolicies": "policy", "roleAssignments": "roles", "trustedAccessRoleBindings": "trusted access", "extensions": "reinstall"}
	replace := regexp.MustCompile(`-replace='<call>(\.azurerm_data[^']+)'`)
	newVault := func(call args) args {
		return args{"vault": strings.Replace(call["vault"], example.VaultID, example.VaultID+"-2", 1)}
	}
	type step struct {
		change   func(call args) args
		replaces int // how many of the message's flags to take. None means its other way, with the guard off.
		deletes  string
	}
	to := func(change args) func(args) args { return func(args) args { return change } }
	for name, steps := range map[string][]step{
		"-replace": {
			{to(args{"names": `{ instance = "second" }`}), 1, "backupInstances"},
			{newVault, 2, "backupInstances backupPolicies trustedAccessRoleBindings"},
		},
		"the guard off": {
			{to(keptFor("30").with(args{"names": `{ instance = "second" }`})), 0, "backupInstances"},
			{to(args{"snapshot_resource_group_id": quote(example.SnapshotGroupID + "-2")}), 0, "backupInstances"},
			{to(args{"storage_container_id": quote(example.ContainerID + "-2")}), 0, ""},
			{newVault, 0, "backupInstances backupPolicies trustedAccessRoleBindings"},
			{to(args{"backups_enabled": "false"}), 0, "backupInstances backupPolicies"},
		},
		"another cluster": {
			{to(args{"cluster_id": quote(fakearm.ClusterID("other"))}), 0, "backupInstances backupPolicies extensions roleAssignments trustedAccessRoleBindings"},
		},
	} {
		parallel(t, name, func(t *testing.T) {
			call := backupOf("aks", noSharedRoles)
			s := installed(t, protectedAtOnce, call)
			for _, step := range steps {
				call = call.with(step.change(call))
				s.call(calls{"flux": call})
				_, message, _ := strings.Cut(s.refuses(), "Error:")

				var flags, kinds []string
				for _, advised := range replace.FindAllStringSubmatch(message, step.replaces) {
					flags = append(flags, "-replace=module.flux"+advised[1])
				}
				if flags == nil {
					require.Contains(t, message, "prevent_replacement = false")
					s.call(calls{"flux": call.with(guardOff)})
				}
				s.apply(flags...)
				for _, line := range deletes(s.azure.TakeWrites()) {
					kinds = append(kinds, path.Dir(strings.TrimPrefix(line, "DELETE ")))
				}
				assert.Equal(t, step.deletes, strings.Join(slices.Compact(slices.Sorted(slices.Values(kinds))), " "))
				for _, kind := range kinds {
					assert.Contains(t, message, words[kind])
				}
				s.call(calls{"flux": call})
				s.plansNothing()
			}
		})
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
			s.refuses(`names.instance: Azure has "aks"`, `names.policy: Azure has "weekly"`)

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
