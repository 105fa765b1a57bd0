package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const wouldBeUninstalled = "would be uninstalled and installed again"

func TestTheGuardStopsEveryReinstallAndNothingElse(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	before, after := callsAround(args{"prevent_replacement": "true"})
	for _, name := range []string{"pinned_in_azure", "replaced_by_hand", "unknown_cluster"} {
		before[name] = args{"prevent_replacement": "true"}
		after[name] = before[name]
	}
	s.call(before)
	s.apply()
	s.azure.TakeRequests()

	s.azure.Edit(idOf("pinned_in_azure"), func(p *fakearm.Properties) { p.Version, p.AutoUpgrade = "1.0.0", false })
	after["unknown_cluster"] = after["unknown_cluster"].with(args{"cluster_id": `"` + fakearm.ClusterID("unknown_cluster") + "${" + unknown + `}"`})
	s.call(after)
	refusal := s.fails("apply", "-auto-approve", "-replace=module.replaced_by_hand."+extensionAddress)

	reinstalls := 3
	for name, c := range changes {
		if c.action == "replace" {
			reinstalls++
			assert.Contains(t, refusal, c.message, name)
		}
	}
	assert.Equal(t, reinstalls, strings.Count(refusal, "Error:"), refusal)
	assert.Equal(t, reinstalls, strings.Count(refusal, wouldBeUninstalled))
	assert.Equal(t, 2, strings.Count(refusal, "no input: the cause is -replace, a taint, or a change made in Azure"))
	assert.Contains(t, refusal, `managedClusters/unknown_cluster" -> (unknown until apply)`)
	assert.Contains(t, refusal, "set prevent_replacement = false for one apply")
	assert.Empty(t, s.azure.TakeWrites())
}

func TestSwitchingTheGuardNeverTouchesTheExtension(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	on, off := args{"prevent_replacement": "true"}, args{}
	s.call(calls{"turned_on": off, "turned_off": on, "updated": on, "turned_on_too_late": off})
	s.apply()
	s.azure.TakeRequests()

	s.call(calls{
		"turned_on":          on,
		"turned_off":         off,
		"updated":            on.with(args{"configuration_settings": `{ useKubeletIdentity = true }`}),
		"turned_on_too_late": on.with(args{"release": `{ release_train = "Preview" }`}), // the documented blind spot
	})
	s.apply()
	assert.ElementsMatch(t, []string{"PATCH extensions/updated", "DELETE extensions/turned-on-too-late", "PUT extensions/turned-on-too-late"}, summary(s.azure.TakeWrites()))
	s.plansNothing()

	s.call(calls{"turned_on": on.with(args{"name": `"other"`})})
	s.destroy()
	assert.Empty(t, s.azure.IDs(), "destroy works where the guard would refuse a plan")
}
