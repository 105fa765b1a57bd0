package test

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestCheckLevelsAreALadder(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	guess := func(key, checks string) args {
		return args{"configuration_settings": "{ " + key + " = true }", "checks": checks}
	}
	leak := func(checks string) args {
		return args{"extension_type": `"contoso.app"`, "configuration_settings": `{ config = "a: b\npassword: correct-horse" }`, "checks": checks}
	}
	passing := calls{
		"guess":   guess("warned", ""),
		"warn":    leak(`{ level = "warn" }`),
		"off":     leak(`{ level = "Off" }`),
		"ignored": guess("passed", `{ level = "strict", ignore = sensitive(["passed"]) }`),
	}
	all := calls{"leak": leak(""), "strict": guess("refused", `{ level = "Strict" }`)}
	maps.Copy(all, passing)
	s.call(all)
	refusal := s.refuses(`[unknown_key] "refused" is not a setting`, "Extension leak on cluster leak: [inline_secret]", "add its rule to checks.ignore")
	assert.Equal(t, 2, strings.Count(refusal, "Error:"))
	s.refusesWith([]string{"-target=module.leak." + extensionAddress}, "[inline_secret]")

	s.call(passing)
	plan := s.plan()
	assert.Equal(t, 2, strings.Count(plan.text, "Extension "), plan.text)
	assert.Contains(t, plan.text, `Extension guess on cluster guess: [unknown_key] "warned" is not a setting`)
	assert.Contains(t, plan.text, "Extension warn on cluster warn: [inline_secret]")
	assert.Empty(t, plannedOutput[moduleOutputs](t, plan, "ignored").Findings)

	s.applyPlan()
	assert.Equal(t, map[string]string{"warned": "true"}, s.azure.Extension(idOf("guess")).Properties.Settings, "the catalogue changes nothing that is sent")
}

func TestTheDocsGradeEachRuleAsTheCodeDoes(t *testing.T) {
	t.Parallel()
	certain, diagnostics := blocks(parse(t, "modules/internal/report/main.tf"), "locals")[0].Body.Attributes["certain"].Expr.Value(nil)
	require.Empty(t, diagnostics)
	var inCode, inDocs []string
	for _, rule := range certain.AsValueSlice() {
		inCode = append(inCode, rule.AsString())
	}
	_, failing, _ := strings.Cut(read(t, "docs/checks.md"), "## Rules that fail")
	failing, _, _ = strings.Cut(failing, "\n## ")
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllStringSubmatch(failing, -1) {
		inDocs = append(inDocs, row[1])
	}
	assert.ElementsMatch(t, inCode, inDocs)
}

func TestAClusterInNoRingIsReportedOnlyAmongPinnedRings(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	with := func(ring string, more args) args {
		return multiCluster(map[string]string{"in": `ring = "a"`, "out": ""}, more.with(args{"rings": "{ a = " + ring + " }"}))
	}
	pinned := pin("1.0.0")["release"]
	s.call(calls{"lost": with(pinned, nil), "meant": with(pinned, train("Stable")), "unpinned": with("{}", nil)})
	plan := s.plan()
	assert.Equal(t, 1, strings.Count(plan.text, "[unpinned_cluster]"))
	assert.Contains(t, plannedOutput[moduleOutputs](t, plan, "lost").Findings[0].Message, "by themselves: out.")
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
