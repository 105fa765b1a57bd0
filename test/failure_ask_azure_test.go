package test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// After an apply that did not finish, a deployment reads the targets. These histories are beside the table's.

func ownSetting(value string) string { return "configuration_settings = { a = " + value + " }" }

func TestRepairOfAFleetThatIsAskedAbout(t *testing.T) { runsInTheStandIn(t, asksAboutAFleet) }

func asksAboutAFleet(s *stack) {
	fleet := func(shared, one string) {
		s.call(calls{"flux": multiCluster(map[string]string{"one": one, "two": ""}, setting(shared))})
	}
	fleet("1", "")
	s.apply()
	fleet("2", "")
	s.azure.Inject(fakearm.Fault{Method: http.MethodPatch, Path: "/one/", Failure: helmFails.Failure}, forbids(http.MethodPatch, "/two/"))
	s.fails("apply", "-auto-approve")
	for range 2 {
		failure := s.stops(cannotRead, fluxOn("one"), resendStep)
		_, errors, _ := strings.Cut(failure, "Error:")
		assert.NotContains(s.t, errors, fluxOn("two"))
	}

	fleet("2", ownSetting("1")) // the step of docs/upgrades.md for a cluster that cannot take a setting
	s.apply()
	s.holds("Succeeded ", fluxOn("one"), fluxOn("two"))
	s.plansNothing()

	fleet("3", ownSetting("1"))
	assert.Empty(s.t, s.plan().destroys())
}

func TestAnInstallAndTheRetryOfASingleRefusedWriteNeedNoDeployment(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, noDeployments)
	s.setSecrets(map[string]string{secretKey: secretValue})
	all := func(value, first string) {
		s.call(calls{
			"root":  withSecrets.with(setting(value)),
			"first": setting(first),
			"pool":  setting("1").with(onThePool),
			"many":  multiCluster(map[string]string{"one": "", "two": ""}, withSecrets.with(setting("1"))),
		})
	}
	s.growPool(1)
	all("1", "null")
	s.azure.Inject(forbids(http.MethodPut, "/root/"), forbids(http.MethodPut, "/pool/"), forbids(http.MethodPut, "/one/"))
	s.fails("apply", "-auto-approve")
	s.growPool(2)
	s.apply()

	all("2", "2")
	s.azure.Inject(forbids(http.MethodPatch, "/root/"), forbids(http.MethodPatch, "/first/"))
	s.fails("apply", "-auto-approve")
	s.apply()
	s.plansNothing()
}

func TestAFailureOfTheClusterItselfLeavesNoDoubt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, noDeployments)
	after := func(cluster string) string {
		return "cluster_id = [" + quote(fakearm.ClusterID(cluster)) + ", azurerm_resource_group.cluster.name][0]"
	}
	s.call(calls{
		"root": withSecrets.with(setting("1")).with(args{"cluster_id": strings.TrimPrefix(after("root"), "cluster_id = ")}),
		"many": multiCluster(map[string]string{"one": after("one")}, withSecrets.with(setting("1"))),
	})
	for _, name := range []string{"install", "rotation"} {
		s.setSecrets(map[string]string{secretKey: secretValue + name})
		s.write("cluster.tf", fmt.Sprintf("resource \"azurerm_resource_group\" \"cluster\" {\n  name = %q\n  location = \"westeurope\"\n}\n", name))
		s.azure.Inject(forbids(http.MethodPut, "/"+name))
		s.fails("apply", "-auto-approve")
		s.apply()
		assert.Equal(t, secretValue+name, s.azure.Extension(fluxOn("one")).Properties.Protected[secretKey])
	}
}

func TestAMemberThatCannotBeCreatedBlamesNoOther(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	all := func(clusters map[string]string, second string) {
		s.call(calls{
			"many": multiCluster(clusters, withSecrets.with(setting("1"))),
			"flux": fluxWith("flux", "{ p = "+pruning("")+", q = "+pruning(second)+" }", args{"credentials": `{ p = { https_user = "git", https_key = values(` + secretsFile + `)[0] } }`}),
		})
	}
	all(map[string]string{"one": "", "two": ""}, "")
	s.azure.Inject(forbids(http.MethodPut, "/two/"), forbids(http.MethodPut, "/fluxConfigurations/q"))
	s.fails("apply", "-auto-approve")
	all(map[string]string{"one": ""}, "timeout_in_seconds = 60")
	s.apply()
	s.plansNothing()
}

func TestTheFirstSettingAndAnImportedInstallAreAskedAboutToo(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.growPool(1)
	s.call(calls{"plain": setting("null"), "pool": setting("null").with(onThePool)})
	s.apply()
	s.call(calls{"plain": setting("1"), "pool": setting("1").with(onThePool), "orphan": setting("1")})
	s.azure.Inject(helmFails, helmFails, fakearm.Fault{Method: http.MethodPut, Path: "/orphan/", Failure: helmFails.Failure})
	s.fails("apply", "-auto-approve")

	s.growPool(2)
	s.write("import.tf", importBlock("orphan."+extensionAddress, idOf("orphan")))
	assert.Equal(t, 3, strings.Count(s.stops(), cannotRead))
}

func TestTheReadCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, noDeployments)
	with := func(value string, ignored, warned args) {
		s.call(calls{"ignored": setting(value).with(ignored), "warned": setting(value).with(warned)})
	}
	with("1", nil, nil)
	s.apply()
	with("2", nil, nil)
	s.azure.Inject(helmFails, helmFails)
	s.fails("apply", "-auto-approve")

	with("2", nil, warnOnly)
	assert.Equal(t, 1, strings.Count(s.run("plan"), "[unfinished_update] The last apply"))
	failure := s.fails("apply", "-auto-approve")
	assert.Contains(t, failure, switchStep)
	assert.Equal(t, 1, strings.Count(failure, "AuthorizationFailed"), failure)

	with("2", args{"checks": `{ ignore = ["unfinished_update"] }`}, nil)
	s.apply()
	with("2", nil, nil)
	s.apply()
	s.plansNothing()
}

func TestAnApplyThatChangesTheRefMayFailElsewhere(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	fleet := func(clusters map[string]string) calls { return calls{"flux": multiCluster(clusters, setting("1"))} }
	s.applyReleased(stateFormats["4"], fleet(map[string]string{"one": "", "two": ""}))
	s.azure.Edit(fluxOn("two"), func(p *fakearm.Properties) { p.Settings["a"] = "drifted" })
	s.call(fleet(map[string]string{"one": "", "two": ""}))
	s.azure.Inject(forbids(http.MethodPatch, "/two/"))
	s.fails("apply", "-auto-approve")
	s.apply()
	s.plansNothing()
}

// The module is called alone, since a whole call of this size would take minutes.
func TestMicrosoftsEngineReadsAThousandClusters(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{Engine: engine(t)})
	var ids []string
	for i := range 1000 {
		ids = append(ids, fluxOn(fmt.Sprintf("%063d", i)))
		s.azure.Install(ids[i], fakearm.Properties{Type: "microsoft.flux"})
	}
	s.azure.Edit(ids[999], func(p *fakearm.Properties) { p.State = "Failed" })
	s.call(calls{"read": {
		"source": `"../modules/internal/deployment"`, "located_by": "[]", "kind": `"extension"`,
		"reads": `[{ record = "1", location = "westeurope", ids = ` + jsonText(t, ids) + " }]",
	}})
	assert.Equal(t, 1, strings.Count(s.stops(cannotRead, ids[999]), "Error:"))
	assert.Len(t, s.deployments(), 3)
}
