package test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// wayOut gives the blocks of the manual's recipe, by their kind.
func (s *stack) wayOut() map[string]string {
	s.t.Helper()
	recipe := s.documented(operationsPage, "Leave the module", "hcl")
	parts := map[string]string{}
	for _, block := range parseText(s.t, operationsPage, recipe).Blocks {
		parts[block.Type] = string(block.Range().SliceBytes([]byte(recipe))) + "\n"
	}
	return parts
}

// leavesFor applies a configuration in place of the calls, and checks that Azure gets no write and the state keeps nothing else of them.
func (s *stack) leavesFor(config string) {
	s.t.Helper()
	s.azure.TakeRequests()
	s.write("main.tf", config)
	s.init()
	assert.Empty(s.t, s.plan().destroys())
	assert.Regexp(s.t, "0 added, [01] changed, 0 destroyed", s.applyPlan())
	assert.Empty(s.t, s.azure.TakeWrites())
	assert.NotContains(s.t, s.read("terraform.tfstate"), `"module":`)
	s.plansNothing()
}

// keeping writes a bare resource with the values that the state has at an address, and the block that moves it.
func (s *stack) keeping(address, nested string, attributes ...string) string {
	s.t.Helper()
	changes := s.plan().ResourceChanges
	at := slices.IndexFunc(changes, func(change *tfjson.ResourceChange) bool { return change.Address == address })
	require.NotEqual(s.t, -1, at, address)
	var held map[string]json.RawMessage
	require.NoError(s.t, json.Unmarshal([]byte(jsonText(s.t, changes[at].Change.Before)), &held))
	for _, attribute := range attributes {
		nested += fmt.Sprintf("\n%s = %s", attribute, held[attribute])
	}
	return fmt.Sprintf("resource %q \"kept\" {\n%s\n}\nmoved {\nfrom = %s\nto = %[1]s.kept\n}\n", changes[at].Type, nested, address)
}

func TestACallIsLeftForTheBareResourceWithNoWrite(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for _, kind := range []string{"The root", "Multi-cluster"} {
		parallel(t, kind, func(t *testing.T) {
			call := withSecrets.with(args{"extension_type": `"microsoft.flux"`, "configuration_settings": `{ useKubeletIdentity = true }`})
			if kind == "Multi-cluster" {
				call = multiCluster(map[string]string{"flux": "", "forgotten": ""}, call)
			}
			s := installed(t, fakearm.Options{}, call.with(pin("1.24.1")))
			s.call(calls{"flux": call.with(pin("1.25.0"))})
			s.apply()

			parts := s.wayOut()
			root := s.documentedAddress()
			s.kind = kind
			config := strings.NewReplacer(
				"var.cluster_id", quote(fakearm.ClusterID("flux"))+"\nconfiguration_settings = { useKubeletIdentity = true }\nconfiguration_protected_settings = "+secretsFile,
				root, s.documentedAddress(),
			).Replace(parts["resource"] + parts["moved"] + parts["removed"])

			s.write("main.tf", strings.Replace(config, "1.25.0", "1.24.1", 1))
			assert.Equal(t, []string{"azurerm_kubernetes_cluster_extension.flux"}, s.plan().destroys(), "the trap of old code")
			s.leavesFor(config)
		})
	}
}

func TestArgoCDIsLeftWithItsCredentialsAndRoles(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := installed(t, fakearm.Options{}, deployingTo(target("prod", "cluster_id = "+quote(fakearm.ClusterID("prod"))+", role = "+quote(clusterAdmin))))
	s.kind = "A ready module"
	kept := s.keeping(s.documentedAddress(), "", "name", "cluster_id", "extension_type", "configuration_settings")

	s.write("main.tf", kept)
	destroyed := strings.Join(s.plan().destroys(), " ")
	assert.Contains(t, destroyed, "azurerm_federated_identity_credential", "the trap of moving only the extension")
	assert.Contains(t, destroyed, "azurerm_role_assignment.target")
	s.leavesFor(kept + s.wayOut()["removed"])
}

func TestBackupIsLeftAfterANewScheduleWithItsInstance(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, protectedAtOnce, backupOf("aks", nil))
	first := output[backupOutputs](s, "flux").Policy
	s.call(calls{"flux": backupOf("aks", keptFor("30"))})
	s.apply()
	later := output[backupOutputs](s, "flux").Policy
	config := s.wayOut()["removed"] + s.keeping("module.flux."+instanceAddress,
		"backup_datasource_parameters {\n volume_snapshot_enabled = true\n cluster_scoped_resources_enabled = true\n}",
		"name", "location", "vault_id", "backup_policy_id", "kubernetes_cluster_id", "snapshot_resource_group_name")

	s.write("main.tf", strings.Replace(config, later, first, 1))
	assert.Equal(t, []string{"azurerm_data_protection_backup_instance_kubernetes_cluster.kept"}, s.plan().destroys(), "the trap of old code")
	s.leavesFor(config)
}

func TestAFluxConfigurationIsLeftSyncing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux-configuration")
	s := installed(t, fakearm.Options{}, syncing(nil))
	s.leavesFor(s.wayOut()["removed"])
}
