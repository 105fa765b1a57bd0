package test

import (
	"maps"
	"regexp"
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
