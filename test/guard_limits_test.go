package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// deletesNothing asserts a refusal by the guard, or else a plan that succeeds and deletes nothing in Azure.
func (s *stack) deletesNothing(flags ...string) {
	s.t.Helper()
	printed, err := s.try("plan", flags...)
	if err != nil {
		assert.Regexp(s.t, guardRefuses, printed, flags)
		return
	}
	assert.NotRegexp(s.t, deletesInPlan, printed, flags)
}

// wrongAnswers are what an engine could make of the test for an unknown value, in place of the right answer.
var wrongAnswers = map[string]string{"always true": "[true, $0][0]", "always false": "[false, $0][0]", "unknown": "can([$1, true])"}

// breakUnknownTests makes every such test in the stack's copy of the product give a wrong answer.
func (s *stack) breakUnknownTests(answer string) {
	s.t.Helper()
	for _, file := range hclFiles(s.t) {
		s.write("../"+file, unknownTest.ReplaceAllString(read(s.t, file), answer))
	}
}

const canaryRefuses = "cannot run the module's guard, so nothing was changed"

func TestOnAnEngineThatBreaksTheTestForAnUnknownValueNothingIsWritten(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	type history struct{ before, after args }
	histories := map[string]history{}
	for folder, c := range guarded {
		histories[folder] = history{c.call, c.call.with(c.edits[len(c.edits)-1])}
	}
	histories[multiClusterModule] = history{multiCluster(map[string]string{"old": at("one")}, nil), multiCluster(map[string]string{"renamed": at("one")}, nil)}
	granted := deployingTo(target("prod", "role = "+quote(clusterAdmin)+", cluster_id = "+quote(fakearm.ClusterID("prod")))).
		with(args{"workload_identity": identityWith("registry_ids = { main = " + quote(example.RegistryID) + " }")})
	histories["modules/argocd"] = history{granted, ready("argocd", "aks", args{"namespace": `"other"`})}

	for folder, h := range histories {
		parallel(t, folder, func(t *testing.T) {
			needsProviderOf(t, folder)
			s := installed(t, protectedAtOnce, h.before)
			targets := map[string][]string{"none": nil} // one instance of each resource in Azure
			for _, change := range s.plan().ResourceChanges {
				if change.Mode == tfjson.ManagedResourceMode && strings.HasPrefix(change.Type, "azurerm_") && !strings.HasSuffix(change.Type, "_deployment") {
					targets[change.Type+change.Name] = []string{"-target=" + change.Address}
				}
			}
			require.Greater(t, len(targets), 1)
			s.call(calls{"flux": h.after})
			for name, answer := range wrongAnswers {
				s.breakUnknownTests(answer)
				for _, flag := range targets {
					assert.Contains(t, s.refusesWith(flag), canaryRefuses, "%s, with %q", name, flag)
				}
			}
		})
	}
}

func TestNoTargetDeletesAnything(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	assert.ElementsMatch(t, append(slices.Collect(maps.Keys(guarded)), "modules/catalog", "modules/values"), publicModules(t), "a module that manages something needs a case")

	for folder, c := range guarded {
		parallel(t, folder, func(t *testing.T) {
			needsProviderOf(t, folder)
			s := installed(t, protectedAtOnce, c.call)
			var flags []string
			for _, change := range s.plan().ResourceChanges {
				if address := instanceOf.FindStringSubmatch(change.Address); address != nil && (folder == "." || !repeatsTheRoot.MatchString(change.Address)) {
					flags = append(flags, "-target="+address[1])
					if s.isOpenTofu() {
						flags = append(flags, "-exclude="+address[1])
					}
				}
			}
			flags = slices.Compact(flags)
			require.NotEmpty(t, flags)
			var readers string
			for _, name := range c.outputs {
				readers += fmt.Sprintf("resource \"terraform_data\" %[1]q { input = module.flux.%[1]s }\n", name)
			}
			s.write("readers.tf", readers)

			for i, edit := range c.edits {
				s.call(calls{"flux": c.call.with(edit)})
				assert.Regexp(t, guardRefuses, s.refuses())
				for _, name := range c.outputs {
					assert.Regexp(t, guardRefuses, s.fails("plan", "-target=terraform_data."+name))
				}
				if i == 0 || i == len(c.edits)-1 {
					for _, flag := range flags {
						s.deletesNothing(flag)
					}
				}
			}
		})
	}
}

func TestACallKeepsRecordsOnlyForWhatItUses(t *testing.T) {
	t.Parallel()
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	syncs := func(name string, configurations ...string) args {
		return fluxWith(name, "{ "+strings.Join(configurations, " = "+pruning("")+", ")+" = "+pruning("")+" }", nil)
	}
	s.call(calls{"minimal": {}, "set": setting("1"), "one": syncs("one", "apps"), "two": syncs("two", "apps", "infra")})
	plan := s.plan()
	beyond := func(call, other string) []string {
		return slices.DeleteFunc(plan.records(call), func(record string) bool { return slices.Contains(plan.records(other), record) })
	}
	assert.ElementsMatch(t, []string{"identity", "replace", "upgrade", "after_apply"}, plan.records("minimal"))
	assert.ElementsMatch(t, []string{
		"resend.salt[0]", `resend.settings_sent["this"]`, `resend.settings_arrived["this"]`, "resend.trusted[0]", "resend.doubted[0]",
	}, beyond("set", "minimal"), "what settings add")
	assert.ElementsMatch(t, []string{`identity["infra"]`, `resend.settings_sent["infra"]`, `resend.settings_arrived["infra"]`}, beyond("two", "one"), "what a configuration adds")
	assert.Len(t, plan.records("one"), 16)
}
