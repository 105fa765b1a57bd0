package test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAFailedUpgradeHasAWayForwardAndAWayBack(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	faults := map[string]struct {
		fakearm.Fault
		says string
	}{
		"denied":      {fakearm.Fault{Path: "/deployments/", Status: http.StatusForbidden}, "injected fault"},
		"failed":      {fakearm.Fault{Path: "/extensions/", Failure: "Helm upgrade failed"}, "Helm upgrade failed"},
		"interrupted": {fakearm.Fault{Path: "/extensions/", Hangs: true}, "context deadline exceeded"},
	}
	for name, fault := range faults {
		for _, reportsNew := range []bool{false, true} {
			if reportsNew && name == "denied" {
				continue // the extension was never asked
			}
			parallel(t, fmt.Sprintf("%s, Azure reports the new version: %t", name, reportsNew), func(t *testing.T) {
				s := newStack(t, fakearm.Options{ReportsFailedVersion: reportsNew})
				both := func(forward, back, from string) calls {
					common := guardOn.with(args{"timeouts": `{ update = "20s" }`})
					if from != "" {
						common = common.with(upgradeFrom(from, ""))
					}
					return calls{"forward": common.with(pin(forward)), "back": common.with(pin(back))}
				}
				s.call(both("1.0.0", "1.0.0", ""))
				s.apply()

				fault.Method = http.MethodPut
				s.azure.Inject(fault.Fault, fault.Fault)
				s.call(both("1.1.0", "1.1.0", "1.0.0"))
				assert.Contains(t, s.fails("apply", "-auto-approve"), fault.says)
				assert.Empty(t, deletes(s.azure.TakeWrites()))

				from := "1.0.0"
				if reportsNew {
					from = "1.1.0"
					s.refuses(`"1.1.0" -> "1.0.0" # forces replacement`, neverDuringAnUpgrade)
				} else {
					s.call(both("1.1.0", "1.1.0", ""))
					s.refuses(wouldBeUninstalled)
				}
				s.call(both("1.1.0", "1.0.0", from))
				s.apply()
				assert.Empty(t, deletes(s.azure.TakeWrites()))
				for call, version := range map[string]string{"forward": "1.1.0", "back": "1.0.0"} {
					held := s.azure.Extension(idOf(call)).Properties
					assert.Equal(t, "Succeeded "+version, held.State+" "+held.Version)
				}
				s.plansNothing()
			})
		}
	}
}

// From azurerm 4.75 a failed deployment stays in the state, tainted. Here one that succeeded is tainted, and Azure is put as a failure leaves it.
func TestAFailedUpgradeThatLeftATaintedDeploymentCanBeRetriedOrRolledBack(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for _, reported := range []string{"1.0.0", "1.1.0"} {
		parallel(t, "Azure reports "+reported, func(t *testing.T) {
			s := newStack(t, fakearm.Options{})
			wanted := map[string]string{"forward": "1.1.0", "back": "1.0.0"}
			s.call(calls{"forward": pin("1.0.0"), "back": pin("1.0.0")})
			s.apply()
			bump := pin("1.1.0").with(upgradeFrom("1.0.0", ""))
			s.call(calls{"forward": bump, "back": bump})
			s.apply()

			recovery := calls{}
			for name, version := range wanted {
				s.run("taint", "module."+name+`.module.upgrade[0].azurerm_subscription_template_deployment.this["this: 1.0.0 to 1.1.0"]`)
				s.azure.Edit(idOf(name), func(p *fakearm.Properties) { p.Version, p.State = reported, "Failed" })
				recovery[name] = pin(version).with(upgradeFrom(reported, ""))
			}
			s.call(recovery)
			s.apply()
			assert.Empty(t, deletes(s.azure.TakeWrites()))
			for name, version := range wanted {
				held := s.azure.Extension(idOf(name)).Properties
				assert.Equal(t, "Succeeded "+version, held.State+" "+held.Version)
			}
			s.plansNothing()
		})
	}
}

func TestRevertingADeniedTrainChangeReinstallsNothing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, nil)
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/deployments/", Status: http.StatusForbidden})
	s.call(calls{"flux": train("Preview").with(upgradeFrom("auto", ""))})
	s.fails("apply", "-auto-approve")
	s.call(calls{"flux": nil})
	assert.Equal(t, "no-op", s.plan().actions()["flux"])
}

func TestAFindingThatIsAnErrorAtApplyStopsAnUpgrade(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	strict := args{"checks": `{ level = "error" }`}
	s.call(calls{"root": strict.with(pin("1.0.0")), "many": multiCluster(map[string]string{"one": ""}, strict.with(pin("1.0.0")))})
	s.apply()

	bad := strict.with(pin("1.1.0")).with(args{"configuration_settings": `{ (` + afterApply("misspelt") + `) = true }`})
	s.call(calls{"root": bad.with(upgradeFrom("1.0.0", "")), "many": multiCluster(map[string]string{"one": ""}, bad.with(upgradesFrom("1.0.0")))})
	assert.Equal(t, 2, strings.Count(s.refuses("terraform_data.later: Creation complete"), `[unknown_key] "misspelt"`))
}
