package test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestOneEditChangesEveryKindOfReleaseInPlace(t *testing.T) {
	t.Parallel()
	app := withSecrets.with(args{
		"namespaces": `{ target_namespace = "app" }`, "configuration_settings": `{ odd = "[odd]", call = "[parameters('name')]" }`,
		"plan": "{ " + offer + `, promotion_code = "free" }`,
	})
	cases := map[string]struct {
		from, to       args
		version, train string
	}{
		"bump":        {app.with(pin("1.0.0")), pin("1.1.0").with(args{"namespaces": ""}), "1.1.0", "Stable"},
		"roll_back":   {pin("1.1.0").with(guardOff), pin("1.0.0"), "1.0.0", "Stable"},
		"first_pin":   {train("Preview"), pin("1.0.0"), "1.0.0", "Preview"},
		"unpin":       {pin("1.0.0"), args{"release": ""}, "", "Stable"},
		"train":       {guardOff, train("Preview"), "", "Preview"},
		"pin_preview": {nil, pin("1.0.0").with(args{"upgrade": `{ release_train = "Preview", location = "West Europe" }`}), "1.0.0", "Preview"},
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
			before, after, held := calls{}, calls{}, map[string]fakearm.Extension{}
			for name, c := range cases {
				before[name], after[name] = c.from, c.from.with(c.to)
			}
			s.call(before)
			s.apply()
			for name := range cases {
				held[name] = s.azure.Extension(idOf(name))
			}
			s.readsNoDeploymentOrGroup()

			s.call(after)
			assert.NotContains(t, s.apply(), "Warning:")
			writes := s.azure.TakeWrites()
			assert.Len(t, writes, 2*len(cases), "a deployment and its PUT each: %v", summary(writes))
			for name, c := range cases {
				want := held[name]
				p := &want.Properties
				p.Version, p.Train, p.AutoUpgrade, p.CurrentVersion = c.version, c.train, c.version == "", cmp.Or(c.version, fakearm.LatestVersion)
				assert.EqualExportedValues(t, withoutEmptyMaps(want), withoutEmptyMaps(s.azure.Extension(idOf(name))), name)
			}
			history := s.azure.DeploymentHistory()
			assert.Equal(t, len(cases)-1, strings.Count(history, fakearm.GroupLocation), "the location is the resource group's unless given")
			assert.NotContains(t, history, example.Canary)
			assert.Equal(t, "1.1.0", output[moduleOutputs](s, "bump").CurrentVersion)
			assert.Equal(t, fakearm.LatestVersion, output[moduleOutputs](s, "unpin").CurrentVersion)
			s.plansNothing()
		})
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

func TestAReleaseChangedInAzureIsPutBackOrCanBeKept(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{AnswersInLowerCase: true, NoTrainWhenPinned: true})
	changeInAzure := func(change func(*fakearm.Properties)) {
		for _, id := range bothIDs {
			s.azure.Edit(id, change)
		}
		s.azure.TakeRequests()
	}
	s.call(both(pin("1.0.0")))
	s.apply()

	changeInAzure(pinInAzure("1.1.0"))
	s.call(both(pin("1.1.0")))
	s.apply()
	assert.Empty(t, s.readsNoDeploymentOrGroup(), "a call that follows Azure sends nothing")

	for range 2 {
		changeInAzure(pinInAzure("1.2.0"))
		assert.Contains(t, s.apply(), "one-1.2.0-to-1.1.0")
		s.holds("Succeeded 1.1.0", bothIDs...)
	}

	changeInAzure(func(p *fakearm.Properties) { p.Version, p.Train = "", "Preview" })
	s.call(both(nil))
	assert.Contains(t, s.apply(), "root-preview-to-Stable")
	assert.ElementsMatch(t, []string{"PUT root", "PUT one"}, s.sent())
	s.plansNothing()
}

func TestAnUpgradeOfAReadyModuleTouchesOnlyTheExtensionAndHoldsBackItsID(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{ResetsOmittedScope: true, DropsOmittedSettings: true, ProtectionStates: protectedAtOnce.ProtectionStates})
	readyModules := func(version string) calls {
		all := everyModule(t, pin(version))
		all["backup"] = backupOf("backup", noSharedRoles.with(pin(version)))
		s.write("readers.tf", `
			resource "terraform_data" "of_dapr" { input = [module.dapr.id, `+quote(version)+`] }
			resource "terraform_data" "of_many" { input = [module.many.extensions.one.id, `+quote(version)+`] }`)
		return all
	}
	s.call(readyModules("1.0.0"))
	s.apply()
	s.azure.TakeRequests()

	all := readyModules("1.1.0")
	s.call(all)
	applied := s.apply()
	for _, name := range []string{"dapr", "many"} {
		assert.Regexp(t, `module\.`+name+`\.\S+deployment\.this\[.*?\]: Creation complete.*terraform_data\.of_`+name+`: Modifying`, applied)
	}
	writes := slices.DeleteFunc(summary(s.azure.TakeWrites()), func(line string) bool { return strings.Contains(line, " deployments/") })
	assert.Len(t, writes, len(all)+1)
	for _, line := range writes {
		assert.Contains(t, line, "PUT extensions/")
	}
	s.plansNothing()
}
