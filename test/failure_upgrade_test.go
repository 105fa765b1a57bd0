package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAFailedUpgradeIsRepairedByARetryOrARevert(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	helm := fakearm.Fault{Path: "/extensions/", Failure: "Helm upgrade failed"}
	for name, c := range map[string]struct {
		fault       fakearm.Fault
		says        string
		createFirst bool
	}{
		"timed out":           {fault: fakearm.Fault{Path: "/extensions/", Hangs: true}, says: "context deadline exceeded"},
		"create then destroy": {fault: helm, says: helm.Failure, createFirst: true},
	} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, fakearm.Options{})
			if c.createFirst {
				s.write("first.tf", createsFirst("forward", "back", "many"))
			}
			pins := func(forward, back string) {
				common := args{}
				if c.fault.Hangs {
					common["timeouts"] = `{ update = "20s" }`
				}
				s.call(calls{"forward": common.with(pin(forward)), "back": common.with(pin(back)), "many": multiCluster(
					map[string]string{"ahead": `ring = "ahead"`, "behind": ""}, common.with(pin(back)).with(args{"rings": "{ ahead = " + pin(forward)["release"] + " }"}),
				)})
			}
			pins("0.9.0", "0.9.0")
			s.apply()
			pins("1.0.0", "1.0.0")
			s.apply()

			pins("1.1.0", "1.1.0")
			c.fault.Method = http.MethodPut
			s.azure.Inject(c.fault, c.fault, c.fault, c.fault)
			assert.Contains(t, s.fails("apply", "-auto-approve"), c.says)

			pins("1.1.0", "1.0.0")
			s.apply()
			assert.Empty(t, deletes(s.azure.TakeWrites()))
			s.holds("Succeeded 1.1.0", idOf("forward"), fluxOn("ahead"))
			s.holds("Succeeded 1.0.0", idOf("back"), fluxOn("behind"))
			s.plansNothing()
		})
	}
}

// From azurerm 4.75 a failed deployment stays in the state, tainted. Here one that succeeded is tainted, and Azure is put as a failure leaves it.
func TestAFailedUpgradeThatLeftATaintedDeploymentIsRetried(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, pin("1.0.0"))
	s.call(calls{"flux": pin("1.1.0")})
	s.apply()
	s.run("taint", s.deployments()[0])
	s.azure.Edit(idOf("flux"), func(p *fakearm.Properties) { p.CurrentVersion, p.State = "1.0.0", "Failed" })
	s.apply()
	s.holds("Succeeded 1.1.0", idOf("flux"))
	s.plansNothing()
}

func TestAnUpgradedCallIsDestroyedAfterItsResourceGroupHasGone(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	with := func(version string) calls {
		all := both(pin(version))
		all["apps"] = syncing(nil)
		return all
	}
	s.call(with("1.0.0"))
	s.apply()
	s.call(with("1.1.0"))
	s.apply()
	s.azure.Remove(strings.Split(fakearm.ClusterID("any"), "/providers/")[0])
	s.destroy()
}

func TestAFindingThatIsAnErrorAtApplyStopsAnUpgrade(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(both(strict.with(pin("1.0.0"))))
	s.apply()

	s.call(both(strict.with(pin("1.1.0")).with(args{"configuration_settings": `{ (` + afterApply("misspelt") + `) = true }`})))
	assert.Equal(t, 2, strings.Count(s.refuses("terraform_data.later: Creation complete"), `[unknown_key] "misspelt"`))
}
