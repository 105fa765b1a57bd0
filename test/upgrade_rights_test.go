package test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestUpgradesRunUnderExactlyTheDocumentedRights(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	actions, diagnostics := slices.DeleteFunc(blocks(parse(t, "outputs.tf"), "output"), func(b *hclsyntax.Block) bool {
		return b.Labels[0] != "required_rbac_actions"
	})[0].Body.Attributes["value"].Expr.Value(nil)
	require.Empty(t, diagnostics)
	var rights []string
	for _, action := range actions.AsValueSlice() {
		rights = append(rights, action.AsString())
	}
	_, table, _ := strings.Cut(read(t, "docs/pipelines.md"), "| Action under `Microsoft.Resources/`")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, action := range regexp.MustCompile("`(\\w+/[\\w/]+)`").FindAllStringSubmatch(table, -1) {
		rights = append(rights, "Microsoft.Resources/"+action[1])
	}

	s := newStack(t, fakearm.Options{Permits: func(r fakearm.Request) bool { return slices.Contains(rights, actionOf(r)) }})
	for _, call := range []args{pin("1.0.0"), pin("1.1.0"), pin("1.2.0").with(args{"configuration_settings": "{ useKubeletIdentity = true }"})} {
		s.call(calls{"flux": call})
		s.apply()
	}
	s.destroy()

	used := map[string]bool{}
	for _, request := range s.azure.TakeRequests() {
		used[actionOf(request)] = true
	}
	assert.ElementsMatch(t, rights, slices.Collect(maps.Keys(used)), "each right is needed")
}
