package test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// publicCall is a call seen in public code, with its values replaced. Expect is
// model-labelled: clean, accepted (a finding is allowed), flagged or error.
type publicCall struct {
	ID      string                     `json:"id"`
	Expect  string                     `json:"expect"`
	Refusal string                     `json:"refusal"` // part of the error, for a flagged call that gets one
	Module  string                     `json:"module"`
	Vars    map[string]json.RawMessage `json:"vars"`
}

// publicCalls returns the calls by the folder of their module.
func publicCalls(t *testing.T) map[string][]publicCall {
	t.Helper()
	all := map[string][]publicCall{}
	for line := range strings.Lines(read(t, "test/fixtures/public-calls.jsonl")) {
		var call publicCall
		require.NoError(t, json.Unmarshal([]byte(line), &call))
		require.Contains(t, []string{"clean", "accepted", "flagged", "error"}, call.Expect, "the verdict of %s", call.ID)
		module := cmp.Or(call.Module, ".")
		all[module] = append(all[module], call)
	}
	return all
}

func TestCallsSeenInPublicGetTheirVerdict(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for module, all := range publicCalls(t) {
		parallel(t, module, func(t *testing.T) {
			needsProviderOf(t, module)
			s := newStack(t, fakearm.Options{})
			arguments := args{"source": quote("../" + module), "for_each": `jsondecode(file("calls.json"))`, "cluster_id": `"` + fakearm.ClusterID("${each.key}") + `"`}
			write := func(some ...publicCall) {
				vars := map[string]map[string]json.RawMessage{}
				for _, call := range some {
					vars[call.ID] = call.Vars
				}
				s.write("calls.json", strings.ReplaceAll(jsonText(t, vars), "11111111-1111-1111-1111-111111111111", fakearm.SubscriptionID))
			}
			for _, call := range all {
				for name := range call.Vars {
					arguments[name] = "try(each.value." + name + ", null)"
				}
			}
			s.write("main_override.tf", `output "calls" { value = { for id, call in module.calls : id => call.findings } }`)
			s.call(calls{"calls": arguments})

			var planned []publicCall
			for _, call := range all {
				if call.Expect != "error" && call.Refusal == "" {
					planned = append(planned, call)
					continue
				}
				require.Contains(t, []string{"error", "flagged"}, call.Expect, call.ID)
				write(call)
				refusal := s.fails("plan")
				assert.Equal(t, 1, strings.Count(refusal, "Error:"), refusal)
				assert.Contains(t, refusal, call.Refusal)
			}
			write(slices.DeleteFunc(slices.Clone(planned), func(call publicCall) bool { return call.Expect == "flagged" })...)
			s.run("plan")

			write(planned...)
			s.call(calls{"calls": arguments.with(warnOnly)})
			findings := plannedOutput[map[string][]finding](t, s.plan(), "calls")
			require.Len(t, findings, len(planned))
			for _, call := range planned {
				require.NotNil(t, findings[call.ID], "%s: findings are known at plan", call.ID)
				if call.Expect != "accepted" {
					assert.Equal(t, call.Expect == "flagged", len(findings[call.ID]) > 0, "%s is %s: %v", call.ID, call.Expect, findings[call.ID])
				}
			}
		})
	}
}
