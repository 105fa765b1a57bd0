package test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestCheckLevelsDecideWhatAFindingDoes(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	misspelt := func(key, checks string) args {
		return args{"configuration_settings": "{ " + key + " = true }", "checks": checks}
	}
	all := calls{
		"warn":    misspelt("warned", ""),
		"off":     misspelt("silenced", `{ level = "Off" }`),
		"ignored": misspelt("passed", `{ level = "error", ignore = sensitive(["passed"]) }`),
		"error":   misspelt("refused", `{ level = "error" }`),
	}
	s.call(all)
	refusal := s.fails("apply", "-auto-approve")
	assert.Equal(t, 1, strings.Count(refusal, "Error:"))
	assert.Contains(t, refusal, `[unknown_key] "refused" is not a setting`)
	assert.Empty(t, s.azure.TakeWrites())
	s.refusesWith([]string{"-target=module.error." + extensionAddress}, "[unknown_key]")

	all["error"] = args{"checks": `{ level = "error" }`}
	s.call(all)
	plan := s.plan()
	assert.Equal(t, 1, strings.Count(plan.text, "Warning:"))
	assert.Contains(t, plan.text, `Extension warn on cluster warn: [unknown_key] "warned" is not a setting`)
	assert.Equal(t, 1, strings.Count(plan.text, "[unknown_key]"), "a finding prints once")
	assert.NotContains(t, plan.text, "similar warning")
	assert.Empty(t, plannedOutput[moduleOutputs](t, plan, "ignored").Findings)

	s.applyPlan()
	assert.Equal(t, map[string]string{"warned": "true"}, s.azure.Extension(idOf("warn")).Properties.Settings, "the catalogue changes nothing that is sent")
}

func TestARuleAfter110FailsOnlyAStrictCall(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	call := args{"extension_type": `"contoso.app"`, "configuration_settings": `{ config = "a: b\npassword: correct-horse" }`}
	s.call(calls{"app": call.with(args{"checks": `{ level = "Strict" }`})})
	s.refuses("[inline_secret]")
	s.call(calls{"app": call.with(args{"checks": `{ level = "error" }`})})
	assert.Regexp(t, `Warning: .*\[inline_secret\]`, s.apply())
}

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
			s.call(calls{"calls": arguments})
			s.write("main_override.tf", `output "calls" { value = { for id, call in module.calls : id => call.findings } }`)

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
			write(planned...)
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

func TestAFindingNamesTheClustersThatHaveItsKey(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{"flux": multiCluster(map[string]string{"one": `ring = sensitive("a")`, "two": `configuration_settings = { misspelt = 1 }`}, args{
		"rings": "{ a = {} }", "checks": `{ ignore = [sensitive("other")] }`,
	})})
	planned := s.run("plan")
	assert.Regexp(t, `Extension flux on cluster one, two: \[unknown_key\] "misspelt" .* It is set for two\.`, planned)
	assert.Equal(t, 1, strings.Count(planned, "Warning:"), planned)
}

func TestAReportNamesFiveClustersAndCountsTheRest(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	seven := map[string]string{"a": "", "b": "", "c": "", "d": "", "e": "", "f": "", "g": ""}
	s.call(calls{"flux": multiCluster(seven, args{"configuration_settings": `{ misspelt = 1 }`})})
	assert.Contains(t, s.run("plan"), "Extension flux on cluster a, b, c, d, e and 2 more: [unknown_key]")
}
