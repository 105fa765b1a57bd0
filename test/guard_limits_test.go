package test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// mutate replaces text in the stack's copy of the product.
func (s *stack) mutate(file, from, to string) {
	s.t.Helper()
	text := s.read("../" + file)
	require.Contains(s.t, text, from)
	s.write("../"+file, strings.ReplaceAll(text, from, to))
}

// guarded has, for each module that manages something, a call and the edits that its guard must stop.
var guarded = map[string]struct {
	call  args
	edits []args
}{
	".":                          {nil, []args{{"name": `"other"`}}},
	"modules/argocd":             {ready("argocd", "aks", nil), []args{{"namespace": `"other"`}}},
	"modules/azureml":            {azureMLWith("aks", args{"training_enabled": "true"}), []args{{"name": `"other"`}}},
	"modules/dapr":               {ready("dapr", "aks", nil), []args{{"name": `"other"`}}},
	"modules/backup":             {backupOf("aks", noSharedRoles), []args{{"schedule": "{ retention_days = 30 }"}, {"backups_enabled": "false"}}},
	"modules/flux":               {fluxWith("aks", "{ apps = "+pruning("")+" }", nil), []args{{"configurations": "{ apps = " + pruning(`scope = "cluster"`) + " }"}}},
	"modules/flux-configuration": {syncing(nil), []args{{"scope": `"cluster"`}}},
	multiClusterModule:           {multiCluster(map[string]string{"one": ""}, nil), []args{{"name": `"other"`}}},
}

var (
	unknownTest   = regexp.MustCompile(`can\(\[index\(\[\], (.*?)\), true\]\[1\]\)`)
	deletesInPlan = regexp.MustCompile(`# \S+\.azurerm_(kubernetes|data_protection)\S+ (must be replaced|will be replaced|will be destroyed)`)
	instanceOf    = regexp.MustCompile(`^(module\.flux\.\S*?)(\[[^\]]*\])?$`)
)

func TestNoTargetAndNoBrokenTestDeletesAnything(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	assert.ElementsMatch(t, append(slices.Collect(maps.Keys(guarded)), "modules/catalog", "modules/values"), publicModules(t), "a module that manages something needs a case")

	for folder, c := range guarded {
		parallel(t, folder, func(t *testing.T) {
			needsProviderOf(t, folder)
			s := installed(t, protectedAtOnce, c.call)
			var flags []string
			for _, change := range s.plan().ResourceChanges {
				if address := instanceOf.FindStringSubmatch(change.Address); address != nil && change.Type != "azurerm_role_assignment" {
					flags = append(flags, "-target="+address[1])
					if strings.Contains(s.Terraform.Registry, "opentofu") {
						flags = append(flags, "-exclude="+address[1])
					}
				}
			}
			require.NotEmpty(t, flags)
			deletesNothing := func(flags ...string) {
				printed, _ := s.try("plan", flags...) // a refusal is as good as a plan that leaves the edit undone
				if !strings.Contains(printed, "Error:") {
					assert.NotRegexp(t, deletesInPlan, printed, flags)
				}
			}
			for _, edit := range c.edits {
				s.call(calls{"flux": c.call.with(edit)})
				s.refuses()
				for _, flag := range slices.Compact(flags) {
					deletesNothing(flag)
				}
			}

			// Every test for an unknown value gives one answer, and then the other.
			files, err := filepath.Glob(filepath.Join(s.Dir, "..", folder, "*.tf"))
			require.NoError(t, err)
			for _, answer := range []string{"true", "false"} {
				for _, file := range append(files, filepath.Join(s.Dir, "../main.tf"), filepath.Join(s.Dir, "../guard.tf")) {
					name, err := filepath.Rel(filepath.Dir(s.Dir), file)
					require.NoError(t, err)
					s.write("../"+name, unknownTest.ReplaceAllString(read(t, name), "(can([$1]) ? "+answer+" : "+answer+")"))
				}
				for _, edit := range c.edits {
					s.call(calls{"flux": c.call.with(edit)})
					deletesNothing()
				}
			}
		})
	}
}

func TestACallKeepsRecordsOnlyForWhatItUses(t *testing.T) {
	t.Parallel()
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	s.call(calls{"minimal": {}, "flux": fluxWith("flux", fmt.Sprintf("{ apps = %s, infra = %[1]s }", pruning("")), nil)})
	plan := s.plan()
	assert.Len(t, plan.records("minimal"), 3)
	assert.Len(t, plan.records("flux"), 3+1+2*2)
}
