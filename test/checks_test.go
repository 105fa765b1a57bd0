package test

import (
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
		"ignored": misspelt("passed", `{ level = "error", ignore = ["passed"] }`),
		"error":   misspelt("refused", `{ level = "error" }`),
	}
	s.call(all)
	refusal := s.fails("apply", "-auto-approve")
	assert.Equal(t, 1, strings.Count(refusal, "Error:"))
	assert.Contains(t, refusal, `[unknown_key] "refused" is not a setting`)
	assert.Empty(t, s.azure.TakeWrites())

	all["error"] = args{"checks": `{ level = "error" }`}
	s.call(all)
	plan := s.plan()
	assert.Equal(t, 1, strings.Count(plan.text, "Warning:"))
	assert.Contains(t, plan.text, `[unknown_key] "warned" is not a setting`)
	assert.NotContains(t, plan.text, "similar warning")
	assert.Empty(t, plannedOutput[moduleOutputs](t, plan, "ignored").Findings)

	s.applyPlan()
	assert.Equal(t, map[string]string{"warned": "true"}, s.azure.Extension(idOf("warn")).Properties.Settings, "the catalogue changes nothing that is sent")
}

// publicCall is a call seen in public code, with its values replaced. Expect is
// model-labelled: clean, accepted (a finding is allowed), flagged or error.
type publicCall struct {
	ID     string                     `json:"id"`
	Expect string                     `json:"expect"`
	Vars   map[string]json.RawMessage `json:"vars"`
}

func TestCallsSeenInPublicGetTheirVerdict(t *testing.T) {
	t.Parallel()
	planned, verdicts := map[string]map[string]json.RawMessage{}, map[string]string{}
	for line := range strings.Lines(read(t, "test/fixtures/public-calls.jsonl")) {
		var call publicCall
		require.NoError(t, json.Unmarshal([]byte(line), &call))
		if call.Expect != "error" {
			planned[call.ID], verdicts[call.ID] = call.Vars, call.Expect
			continue
		}
		values := control(t, ".")
		for name, value := range call.Vars {
			values[name] = string(value)
		}
		soleRefusal(t, console(t, ".", values))
	}

	s := newStack(t, fakearm.Options{})
	s.write("calls.json", jsonText(t, planned))
	s.write("main.tf", `
module "call" {
  source                 = "../"
  for_each               = jsondecode(file("calls.json"))
  cluster_id             = "`+fakearm.ClusterID("${each.key}")+`"
  name                   = each.value.name
  extension_type         = each.value.extension_type
  release                = try(each.value.release, null)
  namespaces             = try(each.value.namespaces, null)
  configuration_settings = try(each.value.configuration_settings, null)
  plan                   = try(each.value.plan, null)
}
output "findings" { value = { for id, call in module.call : id => call.findings } }
`)
	s.init()
	findings := plannedOutput[map[string][]finding](t, s.plan(), "findings")
	require.Len(t, findings, len(verdicts))
	for id, verdict := range verdicts {
		switch verdict {
		case "clean":
			assert.Empty(t, findings[id], id)
		case "flagged":
			assert.NotEmpty(t, findings[id], id)
		}
	}
}
