package test

import (
	"maps"
	"slices"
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
	if testing.Short() { // a plan's time grows faster than its number of calls
		outsideTheGate := func(name string, _ args) bool {
			return !slices.Contains([]string{"bump", "leave_preview", "settings", "type_case"}, name)
		}
		maps.DeleteFunc(before, outsideTheGate)
		maps.DeleteFunc(after, outsideTheGate)
	}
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
		if _, called := after[name]; called && c.action == "replace" {
			reinstalls++
			assert.Contains(t, refusal, c.message, name)
		}
	}
	assert.Equal(t, reinstalls, strings.Count(refusal, "Error:"), refusal)
	assert.Equal(t, reinstalls, strings.Count(refusal, wouldBeUninstalled)+strings.Count(refusal, "making it so would uninstall it"))
	assert.Contains(t, refusal, `upgrade = { from_version = "<the old version above, or auto if there is none>", location =`)
	for _, name := range []string{"pinned-in-azure", "replaced-by-hand", "unknown-cluster"} {
		assert.Contains(t, refusal, `The extension "`+name+`" `+wouldBeUninstalled)
	}
	assert.Contains(t, refusal, "set prevent_replacement = false for one apply")
	assert.Less(t, strings.LastIndex(refusal, "# forces replacement"), strings.Index(refusal, "Error:"), "the plan comes whole, before the errors")
	assert.Empty(t, s.azure.TakeWrites())
}

func TestSwitchingTheGuardNeverTouchesTheExtension(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	on, off := args{"prevent_replacement": "true"}, args{}
	s.call(calls{"turned_on": off, "turned_off": on, "updated": on, "turned_on_too_late": off})
	s.apply()
	s.azure.TakeRequests()

	s.call(calls{
		"turned_on":          on,
		"turned_off":         off,
		"updated":            on.with(args{"configuration_settings": `{ useKubeletIdentity = true }`}),
		"turned_on_too_late": on.with(pin("1.0.0")), // the documented blind spot
	})
	s.apply()
	assert.ElementsMatch(t, []string{"PATCH extensions/updated", "DELETE extensions/turned-on-too-late", "PUT extensions/turned-on-too-late"}, summary(s.azure.TakeWrites()))
	s.plansNothing()

	s.call(calls{"turned_on": on.with(args{"name": `"other"`})})
	s.destroy()
	assert.Empty(t, s.azure.IDs(), "destroy works where the guard would refuse a plan")
}

func TestAnImportAfterAlreadyExistsDoesNotReinstall(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, careful := range map[string]args{"guarded": guardOn, "adopting": adopting} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, fakearm.Options{})
			s.azure.Install(idOf("flux"), fakearm.Properties{Type: "microsoft.flux", Train: "Preview", AutoUpgrade: true})
			s.call(calls{"flux": {}})
			assert.Contains(t, s.fails("apply", "-auto-approve"), "already exists")

			preview := args{"release": `{ release_train = "Preview" }`}
			s.call(calls{"flux": preview.with(careful)})
			s.follow("A timeout")
			assert.Empty(t, summary(s.azure.TakeWrites()))

			s.call(calls{"flux": preview})
			assert.Equal(t, "no-op", s.plan().actions()["flux"], "the record is no longer out of date")
		})
	}
}

// everyModule has a call to each module but Backup, whose roles are slow to create.
func everyModule(t *testing.T, more args) calls {
	t.Helper()
	all := calls{
		"root":    {},
		"dapr":    ready("dapr", "dapr", nil),
		"azureml": azureMLWith("azureml", args{"training_enabled": "true"}),
		"many":    multiCluster(map[string]string{"one": "", "two": ""}, nil),
	}
	if _, fits := providerFits(t, "modules/flux"); fits {
		all["flux"] = fluxWith("flux", `{ apps = `+pruning("")+` }`, nil)
	}
	for name, call := range all {
		all[name] = call.with(more)
	}
	return all
}

func TestAdoptingRefusesToInstallInEveryModule(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	all := everyModule(t, adopting.with(guardOff))
	all["backup"] = backupOf("backup", adopting)
	s.call(all)
	refusal := s.refuses("no import or moved block leads to it", "ring default: one, two")
	assert.Equal(t, len(all), strings.Count(refusal, "would be installed or reinstalled, and adopting is on"), refusal)
}

func TestAdoptingRefusesAnImportThatWouldReinstall(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	for _, id := range []string{idOf("root"), fluxOn("one")} {
		s.azure.Install(id, fakearm.Properties{Type: "microsoft.flux", Version: "1.0.0"})
	}
	s.write("import.tf", importBlock("root."+extensionAddress, idOf("root"))+importBlock("many."+extensionAddress+`["one"]`, fluxOn("one")))
	both := func(more args) calls {
		return calls{"root": adopting.with(more), "many": multiCluster(map[string]string{"one": ""}, adopting.with(more))}
	}
	s.call(both(nil))
	s.refuses(`The extension "root" would be installed or reinstalled`, "ring default: one", `"1.0.0" -> null # forces replacement`)
	s.refusesWith([]string{"-target=module.root." + extensionAddress}, "adopting is on")

	s.call(both(pin("1.0.0")))
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
	s.call(both(pin("1.0.0").with(args{"adopting": "false"})))
	s.plansNothing()
}

func TestRefreshOnlyWorksBeforeTheGuardIsInTheState(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(everyModule(t, guardOn))
	assert.NotContains(t, s.run("plan", "-refresh-only"), "Warning:")
	s.call(everyModule(t, guardOff))
	s.apply()
	s.call(everyModule(t, guardOn))
	assert.NotContains(t, s.run("plan", "-refresh-only"), "Warning:")
}

func TestEditingASettingDestroysNothing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	edit := func(value string) calls {
		s.setSecrets(map[string]string{secretKey: secretValue + value})
		return everyModule(t, guardOn.with(args{
			"configuration_settings": `{ a = ` + quote(value) + ` }`, "configuration_protected_settings": secretsFile, "checks": `{ ignore = ["unknown_key"] }`,
		}))
	}
	s.call(edit("1"))
	s.apply()
	s.call(edit("2"))
	plan := s.plan()
	assert.Equal(t, []string{"module.many.terraform_data.guard[0]"}, plan.destroys())
	assert.NotContains(t, plan.text, "Warning:")
}
