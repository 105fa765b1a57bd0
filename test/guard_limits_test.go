package test

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const (
	unknownModule      = "modules/internal/unknown/main.tf"
	treatsUnknownsAnew = "treats unknown values in a new way"
)

// mutate replaces text in the stack's copy of the product, and returns how to undo that.
func (s *stack) mutate(file, from, to string) (undo func()) {
	s.t.Helper()
	text := s.read("../" + file)
	require.Contains(s.t, text, from)
	s.write("../"+file, strings.ReplaceAll(text, from, to))
	return func() { s.write("../"+file, text) }
}

// outputsTurnKnown makes a module's guard see a record's output as known whenever its input is.
func (s *stack) outputsTurnKnown(module, output string) {
	s.t.Helper()
	s.mutate("modules/"+module+"/guard.tf", output, strings.Replace(output, ".output", ".input", 1))
	s.mutate(unknownModule, "probe[*].output", "probe[*].input")
}

func TestEveryGuardFailsClosedIfTerraformChanges(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const theTest = "can([index([], value), true][1])"
	for name, c := range map[string]struct {
		call, change args
		record       string // whose output the guard reads
	}{
		"root":               {call: pin("1.0.0").with(guardOn), change: pin("1.1.0")},
		"multi-cluster":      {call: multiCluster(map[string]string{"one": ""}, pin("1.0.0")), change: pin("1.1.0")},
		"flux":               {call: fluxWith("flux", "{ apps = "+pruning("")+" }", nil), change: args{"configurations": "{ apps = " + pruning(`scope = "cluster"`) + " }"}},
		"flux-configuration": {call: syncing(nil), change: args{"scope": `"cluster"`}},
		"dapr":               {call: ready("dapr", "aks", nil), change: args{"high_availability_enabled": "false"}, record: "terraform_data.guard[*].output"},
		"backup":             {call: backupOf("aks", noSharedRoles), change: args{"configuration_settings": `{ "configuration.backupStorageLocation.bucket" = "other" }`}, record: "terraform_data.kept[name].output"},
	} {
		parallel(t, name, func(t *testing.T) {
			if name == "flux" {
				needsProviderOf(t, "modules/flux")
			}
			s := installed(t, fakearm.Options{}, c.call)
			s.call(calls{"flux": c.call.with(c.change)})
			for _, verdict := range []string{"true", "false"} {
				undo := s.mutate(unknownModule, theTest, verdict)
				s.refuses(treatsUnknownsAnew)
				undo()
			}
			if c.record != "" {
				s.outputsTurnKnown(name, c.record)
				s.refuses(treatsUnknownsAnew)
			}
		})
	}
}

func TestTheGuardOfRenamedKeysFailsClosedIfTerraformChanges(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"old": ""}, nil))
	s.call(calls{"flux": multiCluster(map[string]string{"new": "cluster_id = " + quote(fakearm.ClusterID("old"))}, nil)})
	s.write("moved.tf", fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", onCluster("old"), onCluster("new")))
	s.apply()

	// Only the record's output shows a rename back to the first key.
	s.write("moved.tf", "")
	s.call(calls{"flux": multiCluster(map[string]string{"old": ""}, nil)})
	s.outputsTurnKnown("multi-cluster", "terraform_data.keys[*].output")
	s.refuses(treatsUnknownsAnew)
}

func TestACallKeepsRecordsOnlyForWhatItUses(t *testing.T) {
	t.Parallel()
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	s.call(calls{"minimal": {}, "flux": fluxWith("flux", fmt.Sprintf("{ apps = %s, infra = %[1]s }", pruning("")), nil)})
	plan := s.plan()
	assert.Len(t, plan.records("minimal"), 2)
	assert.Len(t, plan.records("flux"), 9)
}

// outputsOf lists the outputs that a module declares.
func outputsOf(t *testing.T, folder string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("..", folder, "*.tf"))
	require.NoError(t, err)
	var names []string
	for _, file := range files {
		for _, block := range blocks(parse(t, strings.TrimPrefix(file, "../")), "output") {
			names = append(names, block.Labels[0])
		}
	}
	return names
}

func TestATargetOnWhatReadsAnyOutputDeletesNothing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const fromTheCall = "name extension_type extension_version release_train version_is_pinned auto_upgrade_minor_version_effective " +
		"configuration_settings configuration_setting_keys configuration_setting_count has_protected_settings protected_setting_count " +
		"uses_marketplace_plan plan_identifier findings arm_resource_type required_resource_provider required_rbac_actions inputs_that_force_replacement " +
		"settings_are_interpreted_by_the_extension_not_validated_by_azure secure_by_default_applies_partly_here_and_this_is_where"
	bump := pin("1.1.0")
	cases := map[string]struct {
		call        args
		changes     []args
		independent string // the outputs that must not wait for anything in Azure
	}{
		".":                          {guardOn, []args{bump}, fromTheCall},
		"modules/azureml":            {azureMLWith("aks", args{"training_enabled": "true"}), []args{bump}, "findings"},
		"modules/dapr":               {ready("dapr", "aks", nil), []args{bump, {"high_availability_enabled": "false"}}, "findings"},
		"modules/backup":             {backupOf("aks", noSharedRoles), []args{bump, {"schedule": "{ retention_days = 30 }"}, {"backups_enabled": "false"}}, ""},
		"modules/flux":               {fluxWith("aks", "{ apps = "+pruning("")+" }", nil), []args{bump, {"configurations": "{ apps = " + pruning(`scope = "cluster"`) + " }"}}, "findings federated_subjects"},
		"modules/flux-configuration": {syncing(nil), []args{{"scope": `"cluster"`}}, "findings namespace"},
		"modules/multi-cluster":      {multiCluster(map[string]string{"one": ""}, nil), []args{bump}, "findings"},
	}
	assert.ElementsMatch(t, append(slices.Collect(maps.Keys(cases)), "modules/catalog", "modules/values"), publicModules(t), "a module that manages something needs a case")

	for folder, c := range cases {
		parallel(t, folder, func(t *testing.T) {
			needsProviderOf(t, folder)
			s := installed(t, fakearm.Options{}, c.call)
			var users strings.Builder
			for _, name := range outputsOf(t, folder) {
				fmt.Fprintf(&users, "resource \"terraform_data\" %q { input = module.flux.%[1]s }\n", name)
			}
			s.write("users.tf", users.String())
			for _, change := range c.changes {
				s.call(calls{"flux": c.call.with(change)})
				s.write("main.tf", strings.Split(s.read("main.tf"), "output")[0])
				var independent []string
				for _, name := range outputsOf(t, folder) {
					if slices.Contains(strings.Fields(c.independent), name) {
						independent = append(independent, "-target=terraform_data."+name)
					} else if printed, err := s.try("plan", "-target=terraform_data."+name); err != nil {
						assert.Contains(t, printed, "prevent_replacement is on", name)
					} else {
						assert.NotRegexp(t, `azurerm_\S+ (must be replaced|will be replaced|will be destroyed|will be updated)`, printed, name)
					}
				}
				if independent != nil {
					assert.NotRegexp(t, `\.azurerm_\w+\.`, strings.ReplaceAll(s.run("plan", independent...), "data.azurerm_", ""))
				}
			}
		})
	}
}

func TestAfterARefusedDestroyAnUnchangedApplySetsTheGuardAgain(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := pin("1.0.0").with(guardOn)
	s := installed(t, fakearm.Options{}, call)
	s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Status: http.StatusForbidden})
	s.fails("destroy", "-auto-approve")
	s.call(calls{"flux": call.with(pin("1.1.0")).with(adopting)})
	s.refuses("adopting is on")

	s.call(calls{"flux": call})
	s.apply()
	s.call(calls{"flux": call.with(pin("1.1.0"))})
	s.refuses(wouldBeUninstalled)
}
