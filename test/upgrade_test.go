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

func train(name string) args { return args{"release": "{ release_train = " + quote(name) + " }"} }

// both is a call to the root module and one to multi-cluster, which manage the extensions of bothIDs.
func both(call args) calls {
	many := call.with(args{"upgrade": ""})
	if call["upgrade"] != "" {
		many["upgrades"] = "{ default = " + call["upgrade"] + " }"
	}
	return calls{"root": call, "many": multiCluster(map[string]string{"one": ""}, many)}
}

var bothIDs = []string{idOf("root"), fluxOn("one")}

// sent takes the writes, and gives those to extensions by method and cluster.
func (s *stack) sent() []string { return touched(matching(s.azure.TakeWrites(), "/extensions/")) }

// readsNoDeploymentOrGroup takes the requests, asserts that none needs rights beyond the cluster, and gives the writes.
func (s *stack) readsNoDeploymentOrGroup() (writes []string) {
	s.t.Helper()
	for _, line := range summary(s.azure.TakeRequests()) {
		assert.NotRegexp(s.t, `(?i) (deployments|resourcegroups)/`, line)
		if !strings.HasPrefix(line, "GET ") {
			writes = append(writes, line)
		}
	}
	return writes
}

// holds asserts the state and the pin of extensions.
func (s *stack) holds(want string, ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		held := s.azure.Extension(id).Properties
		assert.Equal(s.t, want, held.State+" "+held.Version, id)
	}
}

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

func TestAnUpgradeReadsInThirtyLines(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for cluster, call := range map[string]args{"flux": nil, "one": multiCluster(map[string]string{"one": ""}, nil)} {
		parallel(t, cluster, func(t *testing.T) {
			s := installed(t, fakearm.Options{}, call.with(pin("1.0.0")))
			for _, step := range []struct {
				release args
				says    string
			}{{pin("1.1.0"), "1.0.0-to-1.1.0"}, {pin("1.2.0"), "1.1.0-to-1.2.0"}, {train("Preview"), "1.2.0-to-Preview"}} {
				s.call(calls{"flux": call.with(step.release)})
				changes := s.plannedChanges()
				assert.LessOrEqual(t, strings.Count(changes, "\n"), 30, changes)
				assert.Contains(t, changes, `"`+cluster+"-"+step.says)
				s.applyPlan()
			}
		})
	}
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

func TestAnUpgradeStopsBeforeItCouldWipeASecret(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	app := args{"extension_type": `"contoso.app"`}
	s.call(both(app.with(pin("1.0.0"))))
	s.apply()
	secrets := map[string]string{secretKey: secretValue, "other": secretValue}
	for _, id := range bothIDs {
		s.azure.Edit(id, func(p *fakearm.Properties) { p.Protected = secrets })
	}
	const stops = "Azure holds protected settings that the call lacks"
	s.call(both(app.with(pin("1.1.0"))))
	assert.Equal(t, 2, strings.Count(s.refuses(), stops))

	s.setSecrets(secrets)
	s.call(both(withSecrets.with(pin("1.1.0"))))
	s.apply()
	s.holds("Succeeded 1.1.0", bothIDs...)

	s.azure.Edit(idOf("root"), func(p *fakearm.Properties) { p.Protected = map[string]string{secretKey: "", "third": ""} })
	s.call(both(withSecrets.with(pin("1.2.0"))))
	assert.Contains(t, s.fails("apply", "-auto-approve"), stops, "a call with secrets of its own is stopped too")
	s.holds("Succeeded 1.1.0", idOf("root"))
}

func TestAnUpgradeSaysWhatItNeedsAtPlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	elsewhere := quote(strings.Replace(fakearm.ClusterID("far"), fakearm.SubscriptionID, fakearm.TenantID, 1))
	with := func(release, unknown args) calls {
		all := both(unknown)
		all["far"] = release.with(args{"cluster_id": elsewhere})
		all["far_many"] = multiCluster(map[string]string{"far": "cluster_id = " + elsewhere}, release.with(args{"name": `"dapr"`, "extension_type": `"microsoft.dapr"`}))
		return all
	}
	s.call(with(pin("1.0.0"), args{"release": "{ extension_version = " + afterApply("1.0.0") + " }"}))
	s.apply()

	s.write("next.tf", `resource "terraform_data" "next" {}`)
	s.call(with(pin("1.1.0"), args{"release": `{ extension_version = "1.1.0${substr(terraform_data.next.id, 0, 0)}" }`}))
	refusal := s.refuses("release is unknown until apply", "The release of one is unknown until apply")
	assert.Equal(t, 2, strings.Count(refusal, "The deployment needs a location"), refusal)
	assert.Equal(t, 4, strings.Count(refusal, "Error:"), refusal)
}

func TestResendSendsTheWholeCallAgainOnce(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	call := withSecrets.with(pin("1.0.0"))
	s.call(both(call))
	s.apply()
	for _, id := range bothIDs {
		s.azure.Edit(id, func(p *fakearm.Properties) { p.State, p.Protected = "Failed", nil })
	}
	s.azure.TakeRequests()

	step := sourceOf(parseText(t, "step", s.documented("docs/upgrades.md", "Send the call again", "hcl")), s.documented("docs/upgrades.md", "Send the call again", "hcl"))
	s.call(both(call.with(step)))
	s.apply()
	assert.ElementsMatch(t, []string{"PUT root", "PUT one"}, s.sent())
	s.holds("Succeeded 1.0.0", bothIDs...)
	assert.Equal(t, secretValue, s.azure.Extension(fluxOn("one")).Properties.Protected[secretKey])
	s.plansNothing()

	s.call(both(call))
	s.apply()
	assert.Empty(t, s.sent(), "taking it out sends nothing")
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

func TestASensitiveReleaseIsUpgradedUnseen(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	hidden := func(version string) calls {
		s.setSecrets(map[string]string{"version": version})
		return both(args{"release": "{ extension_version = sensitive(" + secretsFile + ".version) }"})
	}
	s.call(hidden("1.0.0"))
	s.write("main_override.tf", sensitiveOutputs("root", "many"))
	s.apply()
	s.call(hidden("1.1.0-" + example.Canary))
	s.apply()
	s.holds("Succeeded 1.1.0-"+example.Canary, bothIDs...)
}

func TestTheExamplesUpgradeAsTheirReadmesSay(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, title := range map[string]string{"pinned-version": "A pinned version", "multi-cluster": "One extension on many clusters"} {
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
