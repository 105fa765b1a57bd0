package test

import (
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestUpgradesRunUnderExactlyTheDocumentedRights(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	actionsIn := func(body *hclsyntax.Body, attribute string) (actions []string) {
		list, diagnostics := body.Attributes[attribute].Expr.Value(nil)
		require.Empty(t, diagnostics)
		for _, action := range list.AsValueSlice() {
			actions = append(actions, action.AsString())
		}
		return actions
	}
	role := openEmpty(t).documented(pipelinesPage, "Rights", "hcl")
	rights := actionsIn(blocks(blocks(parseText(t, pipelinesPage, role), "resource")[0].Body, "permissions")[0].Body, "actions")
	assert.Subset(t, rights, actionsIn(slices.DeleteFunc(blocks(parse(t, "outputs.tf"), "output"), func(b *hclsyntax.Block) bool {
		return b.Labels[0] != "required_rbac_actions"
	})[0].Body, "value"))

	s := newStack(t, fakearm.Options{Permits: func(r fakearm.Request) bool { return slices.Contains(rights, actionOf(r)) }})
	for _, call := range []args{pin("1.0.0"), pin("1.1.0"), pin("1.2.0").with(args{"configuration_settings": "{ useKubeletIdentity = true }"})} {
		s.call(calls{"flux": call})
		s.apply()
	}
	s.destroy()
	s.write("role.tf", role+`variable "subscription_id" { default = `+quote(fakearm.SubscriptionID)+" }")
	assert.Contains(t, s.run("plan", "-target=azurerm_role_definition.extensions"), "azurerm_role_definition.extensions will be created")

	used := map[string]bool{}
	for _, request := range s.azure.TakeRequests() {
		used[actionOf(request)] = true
	}
	assert.ElementsMatch(t, rights, slices.Collect(maps.Keys(used)), "each right is needed")
}
