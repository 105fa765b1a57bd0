package test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// withoutRights gives a stack whose identity has no rights on deployments until they are granted.
func withoutRights(t *testing.T) (s *stack, granted *atomic.Bool) {
	t.Helper()
	granted = &atomic.Bool{}
	options := protectedAtOnce
	options.Permits = func(r fakearm.Request) bool { return granted.Load() || noDeployments.Permits(r) }
	return newStack(t, options), granted
}

func TestADeniedUpgradeCanBeFinishedWithoutRightsOnDeployments(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s, granted := withoutRights(t)
	s.call(both(pin("1.0.0")))
	s.apply()
	s.call(both(pin("1.1.0")))
	assert.Equal(t, 2, strings.Count(s.fails("apply", "-auto-approve"), switchStep))

	step := s.documentedInputs(troubleshootingPage, "No rights on deployments")
	s.call(both(pin("1.0.0").with(step)))
	s.apply()
	for _, release := range []args{train("Preview"), pin("1.1.0")} {
		s.call(both(release.with(step)))
		s.updatesByHand(s.refuses("The release in Azure differs"))
		s.apply()
		assert.Empty(t, s.readsNoDeploymentOrGroup())
	}
	s.holds("Succeeded 1.1.0", bothIDs...)

	s.call(both(pin("1.1.0").with(step).with(resend("1"))))
	assert.Equal(t, 2, strings.Count(s.refuses(), "A resend takes a deployment"))

	granted.Store(true)
	s.call(both(pin("1.1.0")))
	s.apply()
	assert.Empty(t, s.readsNoDeploymentOrGroup(), "turning it on repeats nothing")
	s.plansNothing()
}

func TestASecretThatMayNotHaveArrivedOutlastsTheSwitch(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, c := range map[string]struct {
		deniedRetries int
		letThrough    bool
	}{"off before the retry": {0, false}, "off after two retries": {2, false}, "let through": {1, true}} {
		parallel(t, name, func(t *testing.T) {
			s, granted := withoutRights(t)
			s.setSecrets(map[string]string{secretKey: secretValue})
			s.call(both(withSecrets.with(pin("1.0.0"))))
			s.apply()
			s.setSecrets(map[string]string{secretKey: secretValue + "-2"})
			s.call(both(withSecrets.with(pin("1.1.0"))))
			s.azure.Inject(forbids(http.MethodPatch, "/extensions/"), forbids(http.MethodPatch, "/extensions/"))
			s.fails("apply", "-auto-approve")
			for range c.deniedRetries {
				assert.Contains(t, s.fails("apply", "-auto-approve"), switchStep)
			}

			call := withSecrets.with(pin("1.0.0"))
			s.call(both(call.with(switchedOff)))
			assert.Equal(t, 2, strings.Count(s.refuses(), "[unsent_secret]"))
			held := secretValue
			if c.letThrough {
				s.call(both(call.with(switchedOff).with(args{"checks": `{ ignore = ["unsent_secret"] }`})))
			} else {
				held += "-3"
				s.setSecrets(map[string]string{secretKey: held})
			}
			s.apply()
			for _, id := range bothIDs {
				assert.Equal(t, held, s.azure.Extension(id).Properties.Protected[secretKey])
			}
			s.call(both(call.with(switchedOff)))
			s.plansNothing()

			granted.Store(true)
			s.azure.TakeRequests()
			s.call(both(call))
			s.apply()
			assert.Empty(t, s.readsNoDeploymentOrGroup())
		})
	}
}

func TestASecretThatWasRepairedOrInstalledRaisesNoDoubtWithTheSwitchOff(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.call(both(withSecrets.with(switchedOff)))
	s.azure.Inject(forbids(http.MethodPut, "/extensions/"), forbids(http.MethodPut, "/extensions/"))
	s.fails("apply", "-auto-approve")
	s.apply()
	s.plansNothing()

	s.setSecrets(map[string]string{secretKey: secretValue + "-2"})
	s.call(both(withSecrets))
	s.failsInHelm(http.MethodPatch)
	s.apply()
	s.call(both(withSecrets.with(switchedOff)))
	s.apply()
	s.plansNothing()
}

func TestEveryModuleWorksWithTheSwitchOffAndKeepsNoRecordsForAsking(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s, _ := withoutRights(t)
	all := everyModule(t, switchedOff)
	all["root"] = setting("1").with(switchedOff)
	s.call(all)
	assert.NotRegexp(t, `terraform_data\.(trusted|doubted)`, s.apply())

	all["root"] = setting("2").with(switchedOff).with(strict)
	s.call(all)
	s.azure.Inject(helmFails)
	s.fails("apply", "-auto-approve")
	assert.Regexp(t, `Warning:.*\[unfinished_update\] The last apply`, s.apply())
	s.plansNothing()
}

func TestThePrintedCommandKeepsTextAsTextAndHidesWhatIsSensitive(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s, _ := withoutRights(t)
	const group = "rg(a)'$b"
	cluster := args{"cluster_id": quote(strings.Replace(fakearm.ClusterID("odd"), "rg-example", group, 1))}
	s.call(calls{"odd": switchedOff.with(cluster), "hidden": switchedOff, "dapr": ready("dapr", "dapr", switchedOff)})
	s.write("main_override.tf", sensitiveOutputs("hidden"))
	s.apply()
	s.setSecrets(map[string]string{"version": "1.0.0-" + secretValue})
	s.call(calls{
		"odd":    switchedOff.with(cluster).with(train("a;b'")),
		"hidden": switchedOff.with(args{"release": "{ extension_version = sensitive(" + secretsFile + ".version) }"}),
		"dapr":   ready("dapr", "dapr", switchedOff.with(pin("1.0.0"))),
	})
	var words []string
	for _, command := range s.runsAz(s.refuses("adds the setting hooks.applyCrds")) {
		words = append(words, command...)
	}
	assert.Subset(t, words, []string{group, "a;b'", "<release>"})
}

func TestBackupNamesAStepForEachChangeThatTakesADeployment(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s, _ := withoutRights(t)
	call := backupOf("aks", noSharedRoles.with(pin("1.0.0")))
	at := func(more ...args) {
		edited := call
		for _, edit := range more {
			edited = edited.with(edit)
		}
		s.call(calls{"backup": edited})
	}
	at(switchedOff, args{"schedule": "{ vault_retention_days = 90 }"})
	s.refuses("has no way without a deployment. Create the policy yourself, and give it as existing_policy")
	at(switchedOff, existingPolicy("mine"))
	s.apply()
	id := output[backupOutputs](s, "backup").Instance

	at(switchedOff, existingPolicy("mine"), pin("1.1.0"))
	patch := s.runsAz(s.refuses())[0]
	assert.Equal(t, []string{"rest", "--method", "patch", "--url", fakearm.ExtensionID(fakearm.ClusterID("aks"), "azure-aks-backup") + "?api-version=2024-11-01", "--body"}, patch[:6])
	s.azure.Edit(strings.Split(patch[4], "?")[0], pinInAzure(body[fakearm.Extension](t, fakearm.Request{Body: []byte(patch[6])}).Properties.Version))
	s.run("plan")

	edits := []args{pin("1.1.0"), existingPolicy("other"), {"contents": "{ volume_snapshots_enabled = false }"}}
	at(edits...)
	assert.Contains(t, s.fails("apply", "-auto-approve"), switchStep)
	at(append(edits, switchedOff)...)
	s.refuses("For volume_snapshots_enabled: give the instance", "backup-instance update --aks-backup-configuration", "backup-instance update-policy")
	require.NoError(t, s.azure.Rewrite(id, "/backupPolicies/mine", "/backupPolicies/other"))
	require.NoError(t, s.azure.Rewrite(id, `"snapshotVolumes":true`, `"snapshotVolumes":false`))
	s.apply()
	at(edits...)
	s.apply()
	assert.Empty(t, s.readsNoDeploymentOrGroup())
	s.plansNothing()
}

func TestASharedSecretThatAClusterOverridesDoesNotRepairIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	holding := func(shared, own string) {
		s.write("secrets.json", jsonText(t, map[string]map[string]string{"shared": {secretKey: secretValue + shared}, "own": {secretKey: secretValue + own}}))
	}
	s.call(calls{"flux": multiCluster(map[string]string{"one": ""}, switchedOff.with(withSecrets).with(args{
		"configuration_protected_settings": secretsFile + ".shared", "cluster_protected_settings": "{ one = " + secretsFile + ".own }",
	}))})
	holding("", "-own")
	s.apply()
	holding("", "-own-2")
	s.azure.Inject(forbids(http.MethodPatch, "/extensions/"))
	s.fails("apply", "-auto-approve")

	holding("-2", "-own-2")
	s.refuses("[unsent_secret]", "For a cluster in cluster_protected_settings, change its entry")
	holding("-2", "-own-3")
	s.apply()
	assert.Equal(t, secretValue+"-own-3", s.azure.Extension(fluxOn("one")).Properties.Protected[secretKey])
	s.plansNothing()
}
