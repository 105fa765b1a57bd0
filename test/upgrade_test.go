package test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// upgradeFrom is the upgrade argument, with the given fields besides.
func upgradeFrom(version, fields string) args {
	return args{"upgrade": fmt.Sprintf(`{ from_version = %q, location = "West Europe", %s }`, version, fields)}
}

// upgradesFrom is multi-cluster's upgrades argument for one ring.
func upgradesFrom(version string) args {
	return args{"upgrades": "{ default = " + upgradeFrom(version, "")["upgrade"] + " }"}
}

func train(name string) args { return args{"release": "{ release_train = " + quote(name) + " }"} }

const neverDuringAnUpgrade = "which never happens while upgrade is set"

func TestAnUpgradeChangesEveryKindOfReleaseInPlace(t *testing.T) {
	t.Parallel()
	app := withSecrets.with(args{
		"namespaces": `{ target_namespace = "app" }`, "configuration_settings": `{ odd = "[odd]", call = "[parameters('name')]" }`,
		"plan": "{ " + offer + `, promotion_code = "free" }`,
	})
	cases := map[string]struct {
		from, to       args
		version, train string
	}{
		"bump":        {app.with(pin("1.0.0")), pin("1.1.0").with(upgradeFrom("1.0.0", "")), "1.1.0", "Stable"},
		"first_pin":   {nil, pin("1.0.0").with(upgradeFrom("Auto", "")), "1.0.0", "Stable"},
		"unpin":       {pin("1.0.0").with(guardOn), args{"release": ""}.with(upgradeFrom("1.0.0", "")), "", "Stable"},
		"train":       {nil, train("Preview").with(upgradeFrom("auto", "")), "", "Preview"},
		"pin_preview": {train("Preview"), pin("1.0.0").with(upgradeFrom("auto", `release_train = "Preview"`)), "1.0.0", "Preview"},
	}
	for name, options := range map[string]fakearm.Options{
		"a PUT resets what it omits": {DropsOmittedSettings: true, ResetsOmittedScope: true},
		"a PUT keeps what it omits":  {},
	} {
		parallel(t, name, func(t *testing.T) {
			if !options.ResetsOmittedScope {
				skipIfShort(t)
			}
			s := newStack(t, options)
			s.setSecrets(map[string]string{secretKey: "[" + secretValue + "]"})
			before, after, takenOut, held := calls{}, calls{}, calls{}, map[string]fakearm.Extension{}
			for name, c := range cases {
				before[name], after[name] = c.from, c.from.with(c.to)
				takenOut[name] = after[name].with(args{"upgrade": ""})
			}
			s.call(before)
			s.apply()
			for name := range cases {
				held[name] = s.azure.Extension(idOf(name))
			}
			s.azure.TakeRequests()

			s.call(after)
			applied := s.apply()
			assert.Regexp(t, `5 to add, \d to change, 0 to destroy`, applied)
			assert.NotContains(t, applied, "Warning:")
			writes := s.azure.TakeWrites()
			assert.Len(t, writes, 2*len(cases), "a deployment and its PUT each: %v", summary(writes))
			for name, c := range cases {
				want := held[name]
				p := &want.Properties
				p.Version, p.Train, p.AutoUpgrade, p.CurrentVersion = c.version, c.train, c.version == "", cmp.Or(c.version, fakearm.LatestVersion)
				assert.EqualExportedValues(t, withoutEmptyMaps(want), withoutEmptyMaps(s.azure.Extension(idOf(name))), name)
			}
			assert.NotContains(t, string(only(t, writes, "/extensions/unpin").Body), "configurationProtectedSettings", "an empty map could wipe secrets")
			assert.Contains(t, s.azure.DeploymentHistory(), "managedClusters/bump")
			assert.NotContains(t, s.azure.DeploymentHistory(), example.Canary)
			assert.Equal(t, "1.1.0", output[moduleOutputs](s, "bump").CurrentVersion)
			assert.Equal(t, "Preview", output[moduleOutputs](s, "train").TrainEffective)
			if testing.Short() {
				return
			}

			assert.Contains(t, s.apply(), "0 added, 0 changed, 0 destroyed")
			assert.Equal(t, fakearm.LatestVersion, output[moduleOutputs](s, "unpin").CurrentVersion, "it lags by one refresh")
			s.plansNothing()
			s.call(takenOut)
			s.apply()
			writes = s.azure.TakeWrites()
			assert.Len(t, writes, len(cases))
			assert.Len(t, matching(writes, "/deployments/"), len(cases))
			s.plansNothing()
		})
	}
}

func TestAnUpgradeAndItsRemovalReadInAFewLines(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, c := range map[string]struct {
		before, after args
		says          string
	}{
		"pin":   {pin("1.0.0").with(guardOn), pin("1.1.0").with(upgradeFrom("1.0.0", "")), "flux: 1.0.0 to 1.1.0"},
		"train": {nil, train("Preview").with(upgradeFrom("auto", "")), "flux: auto to preview"},
		"ring":  {multiCluster(map[string]string{"one": ""}, pin("1.0.0")), pin("1.1.0").with(upgradesFrom("1.0.0")), "one: 1.0.0 to 1.1.0"},
	} {
		parallel(t, name, func(t *testing.T) {
			s := installed(t, fakearm.Options{}, c.before)
			for _, more := range []args{nil, {"upgrade": "", "upgrades": ""}} {
				s.call(calls{"flux": c.before.with(c.after).with(more)})
				changes := s.plannedChanges()
				assert.LessOrEqual(t, strings.Count(changes, "\n"), 25, changes)
				assert.Contains(t, changes, `"upgrade" = `+quote(c.says))
				s.applyPlan()
			}
		})
	}
}

func TestAnUpgradeKeepsTheScopeAndTheSecretsThatTheCallLeavesOut(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{ResetsOmittedScope: true})
	both := func(root, many args) calls {
		app := args{"extension_type": `"contoso.app"`}
		return calls{"root": app.with(root), "many": multiCluster(map[string]string{"one": ""}, app.with(many))}
	}
	s.call(both(pin("1.0.0").with(args{"namespaces": `{ target_namespace = "app" }`}), pin("1.0.0").with(args{"namespaces": `{ release_namespace = "app" }`})))
	s.apply()
	secrets := map[string]string{secretKey: secretValue}
	held := map[string]fakearm.Scope{}
	for _, id := range []string{idOf("root"), fluxOn("one")} {
		s.azure.Edit(id, func(p *fakearm.Properties) { p.Protected, held[id] = secrets, p.Scope })
	}

	s.call(both(pin("1.1.0").with(upgradeFrom("1.0.0", "")), pin("1.1.0").with(upgradesFrom("1.0.0"))))
	s.apply()
	for id, scope := range held {
		now := s.azure.Extension(id).Properties
		assert.Equal(t, "1.1.0", now.Version)
		assert.Equal(t, scope, now.Scope)
		assert.Equal(t, secrets, now.Protected)
	}
}

func withoutEmptyMaps(e fakearm.Extension) fakearm.Extension {
	for _, settings := range []*map[string]string{&e.Properties.Settings, &e.Properties.Protected} {
		if len(*settings) == 0 {
			*settings = nil
		}
	}
	return e
}

func TestAnUpgradeNeverInstallsOrReinstalls(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	old, bump := pin("1.0.0"), pin("1.1.0").with(upgradeFrom("1.0.0", ""))
	s.call(calls{
		"wrong_pin": pin("1.0.1"), "unpinned": {}, "gone": old, "renamed": old, "retyped": old, "no_pin": old, "unknown_pin": old,
		"elsewhere": old.with(args{"namespaces": `{ release_namespace = "kube-system" }`}),
	})
	s.apply()
	s.azure.Remove(idOf("gone"))

	s.call(calls{
		"wrong_pin": bump, "unpinned": bump, "gone": bump, "elsewhere": bump,
		"renamed":     bump.with(args{"name": `"other"`}),
		"retyped":     bump.with(args{"extension_type": `"microsoft.dapr"`, "namespaces": `{ release_namespace = "flux-system" }`}),
		"no_pin":      upgradeFrom("1.0.0", `release_train = "Preview"`),
		"unknown_pin": bump.with(args{"release": "{ extension_version = " + afterApply("1.1.0") + " }"}),
	})
	refusal := s.refuses(
		`"1.0.1" -> "1.0.0" # forces replacement`, "Write it as upgrade.from_version", "Remove upgrade to install one",
		"Call: type microsoft.dapr", `namespaces = {"release_namespace":"kube-system"}`, "this release has no pin",
		"needs its versions and train at plan",
	)
	assert.Equal(t, 4, strings.Count(refusal, neverDuringAnUpgrade), refusal)
	assert.NotContains(t, refusal, "Invalid for_each argument")
}

func TestAfterAnUpgradeTheGuardStopsARevertAndTheNextBump(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	guarded := func(version string, more args) calls { return calls{"flux": guardOn.with(pin(version)).with(more)} }
	s := installed(t, fakearm.Options{}, guarded("1.0.0", nil)["flux"])
	s.call(guarded("1.1.0", upgradeFrom("1.0.0", "")))
	s.apply()

	s.call(guarded("1.0.0", nil))
	s.refuses(wouldBeUninstalled, `"1.1.0" -> "1.0.0" # forces replacement`, "The call asks for version 1.0.0.")

	s.call(guarded("1.1.0", nil))
	s.apply()
	s.plansNothing()
	s.refusesWith([]string{"-replace=module.flux." + extensionAddress}, wouldBeUninstalled)
	s.call(guarded("1.2.0", nil))
	s.refuses(`"1.1.0" -> "1.2.0" # forces replacement`, "The call asks for version 1.2.0.")
}

func TestAnUpgradeOfAReadyModuleTouchesOnlyTheExtension(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{ResetsOmittedScope: true, DropsOmittedSettings: true})
	readyModules := func(more args) calls {
		all := everyModule(t, more)
		delete(all, "many")
		all["backup"] = backupOf("backup", more)
		return all
	}
	s.call(readyModules(pin("1.1.0")))
	s.apply()
	for _, step := range [][2]string{{"1.1.0", "1.0.0"}, {"1.0.0", "1.1.0"}} {
		s.azure.TakeRequests()
		all := readyModules(pin(step[1]).with(upgradeFrom(step[0], "")))
		s.call(all)
		s.apply()
		writes := slices.DeleteFunc(summary(s.azure.TakeWrites()), func(line string) bool { return strings.Contains(line, " deployments/") })
		assert.Len(t, writes, len(all))
		for _, line := range writes {
			assert.Contains(t, line, "PUT extensions/")
		}
		s.plansNothing()
	}
}

func TestTheExamplesUpgradeAsTheirReadmesSay(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, title := range map[string]string{"pinned-version": "A pinned version", "multi-cluster": "One extension on many clusters", "flux-rings": "Flux on many clusters"} {
		parallel(t, name, func(t *testing.T) {
			s := newExample(t, name, fakearm.Options{})
			s.apply()
			s.azure.TakeRequests()
			s.write("upgrade.auto.tfvars", s.documented("examples/"+name+"/README.md", title, "hcl"))
			s.apply()
			writes := s.azure.TakeWrites()
			assert.Len(t, writes, 2, "%v", summary(writes))
			assert.Equal(t, "1.25.0", body[fakearm.Extension](t, only(t, writes, "/extensions/")).Properties.Version)
			s.plansNothing()
		})
	}
}
