package test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestByDefaultEveryReinstallIsRefusedAndNothingElse(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue, "code": secretValue})
	before, after := callsAround(nil)
	if testing.Short() { // a plan's time grows faster than its number of calls
		outsideTheGate := func(name string, _ args) bool {
			return !slices.Contains([]string{"name", "settings", "type_case"}, name)
		}
		maps.DeleteFunc(before, outsideTheGate)
		maps.DeleteFunc(after, outsideTheGate)
	}
	before["unknown_cluster"], after["unknown_cluster"] = nil, args{"cluster_id": afterApply(fakearm.ClusterID("unknown_cluster"))}
	before["unknown_switch"], after["unknown_switch"] = nil, args{"name": `"renamed"`, "prevent_replacement": afterApply("false")}
	before["hidden"], after["hidden"] = args{"plan": "{ " + offer + " }"}, args{"plan": "{ " + offer + ", promotion_code = sensitive(" + secretsFile + ".code) }"}
	s.call(before)
	s.apply()

	s.call(after)
	says := []string{`the call has "(unknown until apply)"`, `the call has "renamed"`, "plan.promotion_code: (sensitive)"}
	for name, c := range changes {
		if _, called := after[name]; called && c.refusal != "" {
			says = append(says, c.refusal)
		}
	}
	refusal := s.refuses(says...)
	assert.Equal(t, len(says), strings.Count(refusal, "Error:"), refusal)
	assert.Equal(t, len(says), strings.Count(refusal, onlyAReinstall))
	assert.NotRegexp(t, deletesInPlan, refusal)
}

func TestTheGuardHoldsInTheRunThatTurnsItOnAndAfterARefusedDestroy(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(everyModule(t, guardOff))
	s.apply()
	renamed := everyModule(t, args{"name": `"other"`})
	s.call(renamed)
	assert.Equal(t, len(renamed), strings.Count(s.refuses(), onlyAReinstall))

	for range len(renamed) + 1 {
		s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Path: "/extensions/", Status: http.StatusForbidden})
	}
	s.fails("destroy", "-auto-approve")
	assert.Equal(t, len(renamed), strings.Count(s.refuses(), onlyAReinstall))

	s.destroy()
	assert.Empty(t, s.azure.IDs(), "destroy works where the guard refuses a plan")
}

func TestAFixedSettingStaysGuardedAfterARefusedDestroy(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const container = "The storage container would change"
	backup, otherContainer := backupOf("aks", noSharedRoles), args{"storage_container_id": quote(example.ContainerID + "-2")}
	for name, c := range map[string]struct {
		call, edit    args
		refused, says string
	}{
		"dapr":               {ready("dapr", "aks", nil), args{"high_availability_enabled": "false"}, "/extensions/", daprCannotChange},
		"backup's extension": {backup, otherContainer, "/extensions/", container},
		"backup's instance":  {backup, otherContainer, "/backupInstances/", container},
	} {
		parallel(t, name, func(t *testing.T) {
			s := installed(t, protectedAtOnce, c.call)
			s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Path: c.refused, Status: http.StatusForbidden})
			s.fails("destroy", "-auto-approve")
			s.call(calls{"flux": c.call.with(c.edit)})
			s.refuses(c.says)
		})
	}

	parallel(t, "but a failed install may correct it", func(t *testing.T) {
		s := newStack(t, protectedAtOnce)
		s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/backupInstances/", Status: http.StatusBadRequest})
		s.call(calls{"flux": backup})
		s.fails("apply", "-auto-approve")
		s.call(calls{"flux": backup.with(otherContainer)})
		s.apply()
	})
}

func TestAMapThatIsSensitiveAsAWholeIsNamed(t *testing.T) {
	t.Parallel()
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	many := multiCluster(map[string]string{"one": ""}, nil)
	s.call(calls{
		"many": many.with(args{"clusters": "sensitive(" + many["clusters"] + ")"}),
		"flux": fluxWith("flux", "sensitive({ apps = "+pruning("")+" })", nil),
	})
	refusal := s.refuses("clusters is marked sensitive as a whole", "configurations is marked sensitive as a whole")
	assert.Equal(t, 2, strings.Count(refusal, "Error:"), refusal)
}

func TestReplaceAndATaintAreOrders(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(both(pin("1.0.0")))
	s.apply()
	s.azure.TakeRequests()

	s.call(both(pin("1.1.0").with(args{"namespaces": `{ release_namespace = "kube-system" }`})))
	s.run("taint", "module.many."+extensionAddress+`["one"]`)
	s.apply("-replace=module.root." + extensionAddress)
	assert.ElementsMatch(t, []string{"DELETE root", "PUT root", "DELETE one", "PUT one"}, touched(s.azure.TakeWrites()))
	assert.Equal(t, "kube-system", s.azure.Extension(fluxOn("one")).Properties.Scope.Cluster.ReleaseNamespace)
	s.holds("Succeeded 1.1.0", bothIDs...)
	s.plansNothing()
}

func TestAdoptingRefusesToInstallInEveryModule(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	all := everyModule(t, adopting.with(guardOff))
	all["backup"], all["apps"] = backupOf("backup", adopting), syncing(adopting)
	s.call(all)
	refusal := s.refuses("on one, two, and adopting is on")
	assert.Equal(t, len(all), strings.Count(refusal, "and adopting is on"), refusal)
}

func TestAnImportNeverReinstalls(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	for _, id := range bothIDs {
		s.azure.Install(id, fakearm.Properties{Type: "microsoft.flux", Version: "1.0.0"})
	}
	s.write("import.tf", importBlock("root."+extensionAddress, idOf("root"))+importBlock("many."+extensionAddress+`["one"]`, fluxOn("one")))
	for _, guard := range []args{nil, guardOff} {
		s.call(both(guard.with(pin("1.0.0")).with(args{"namespaces": `{ target_namespace = "app" }`})))
		assert.Equal(t, 2, strings.Count(s.refuses(), `target_namespace: Azure has "", the call has "app"`))
	}

	s.call(both(adopting))
	s.refuses(`would be upgraded, and adopting is on. Azure has "1.0.0", the call has "Stable"`, "upgraded on one, and adopting is on")

	s.call(both(adopting.with(pin("1.0.0"))))
	s.apply()
	s.call(both(guardOff.with(pin("1.0.0"))))
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
}

func TestRefreshOnlyAndImportWorkBeforeAndAfterAnApply(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	with := func(more args) calls {
		all := everyModule(t, more)
		all["apps"], all["backup"] = syncing(nil), backupOf("backup", noSharedRoles)
		all["restored"] = backupOf("restored", noSharedRoles.with(args{"backups_enabled": "false"}))
		return all
	}
	s.call(with(nil))
	assert.NotContains(t, s.run("plan", "-refresh-only"), "Warning:")
	s.azure.Install(idOf("root"), fakearm.Properties{Type: "microsoft.flux"})
	s.run("import", "module.root."+extensionAddress, idOf("root"))
	s.apply()
	s.call(with(pin("1.0.0")))
	assert.NotContains(t, s.apply("-refresh-only"), "Warning:")
}

func TestEditingASettingDestroysNothing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	edit := func(value string) calls {
		return everyModule(t, args{"configuration_settings": `{ a = ` + quote(value) + ` }`, "configuration_protected_settings": secretsFile, "checks": `{ ignore = ["unknown_key"] }`})
	}
	s.call(edit("1"))
	s.apply()
	s.call(edit("2"))
	plan := s.plan()
	assert.Empty(t, plan.destroys())
	assert.NotContains(t, plan.text, "Warning:")
}
