package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestRotationSendsEveryProtectedKeyInPlace(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, withSecrets)
	rotated := map[string]string{secretKey: secretValue + "-2", "other": secretValue}
	s.setSecrets(rotated)
	s.apply()

	writes := s.azure.TakeWrites()
	require.Equal(t, []string{"PATCH extensions/flux"}, summary(writes))
	assert.Equal(t, rotated, body[fakearm.Extension](t, writes[0]).Properties.Protected)
}

func TestAnUpgradeAfterTheLastSecretWasRemovedStopsOnlyIfAzureKeptIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, wipes := range map[string]bool{"kept": false, "wiped": true} {
		parallel(t, name, func(t *testing.T) {
			s := installed(t, fakearm.Options{EmptyMapWipes: wipes}, withSecrets)
			call := withSecrets.with(args{"configuration_protected_settings": ""})
			s.call(calls{"flux": call})
			s.apply()
			call = call.with(pin("1.1.0"))
			s.call(calls{"flux": call})
			if !wipes {
				s.stops(lacksSecret)
				s.call(calls{"flux": call.with(args{"configuration_protected_settings": `{ none = "none" }`})})
			}
			s.apply()
			held := s.azure.Extension(idOf("flux")).Properties
			assert.Equal(t, "1.1.0", held.Version)
			assert.NotContains(t, held.Protected, secretKey)
		})
	}
}

func TestARemovedKey(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	both := args{"configuration_settings": `{ useKubeletIdentity = true, setKubeServiceHostFqdn = true }`}
	one := args{"configuration_settings": `{ useKubeletIdentity = true }`}

	parallel(t, "is reported if Azure keeps it", func(t *testing.T) {
		s := installed(t, fakearm.Options{}, both)
		s.call(calls{"flux": one})
		for range 2 {
			s.write("main.tf", strings.Split(s.read("main.tf"), "output")[0]) // nothing uses the module's outputs
			assert.Contains(t, s.fails("apply", "-auto-approve"), "[unmanaged_setting] Azure holds public settings that the call does not, and they still take effect: setKubeServiceHostFqdn.")
			assert.Equal(t, []string{"PATCH extensions/flux"}, summary(s.azure.TakeWrites()), "each apply tries again")
		}

		s.call(calls{"flux": one.with(args{"upgrade": `{ resend = "1" }`})})
		assert.Contains(t, s.fails("apply", "-auto-approve"), "they still take effect: setKubeServiceHostFqdn.")
		assert.Equal(t, []string{"PATCH flux", "PUT flux"}, s.sent(), "the deployment reports that Azure kept it")

		s.call(calls{"flux": one})
		s.followIn(operationsPage, "Remove a key")
		assert.Equal(t, []string{"DELETE flux", "PUT flux"}, s.sent())
		s.plansNothing()
	})
	parallel(t, "can be ignored or put back", func(t *testing.T) {
		s := installed(t, fakearm.Options{}, both)
		s.call(calls{"flux": one.with(args{"checks": `{ ignore = ["setKubeServiceHostFqdn"] }`})})
		assert.NotContains(t, s.apply(), "unmanaged_setting]")
		assert.Equal(t, []string{"setKubeServiceHostFqdn"}, output[moduleOutputs](s, "flux").UnmanagedKeys)
		s.call(calls{"flux": {"configuration_settings": `{ useKubeletIdentity = true, setKubeServiceHostFqdn = false }`}})
		s.apply()
		s.plansNothing()
	})
	parallel(t, "is gone if Azure drops it", func(t *testing.T) {
		s := installed(t, fakearm.Options{DropsOmittedSettings: true}, both)
		s.call(calls{"flux": one})
		assert.NotContains(t, s.apply(), "Warning:")
		s.plansNothing()
	})
}

func TestTheReinstallCommandWorksForAReadyModuleAndFailsOnAWrongAddress(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, ready("dapr", "flux", nil))
	printed, err := s.tryToFollow(operationsPage, "Remove a key")
	require.Error(t, err, "the root's address")
	assert.Contains(t, printed, "Unknown resource")
	assert.Empty(t, s.azure.TakeWrites())

	s.kind = "A ready module"
	s.followIn(operationsPage, "Remove a key")
	assert.Equal(t, []string{"DELETE flux", "PUT flux"}, s.sent())
}

func TestAdoptingWhatTheCLIMadeDoesNotReinstall(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "adopt", fakearm.Options{})
	id := fakearm.ExtensionID(example.ClusterID, "dapr")

	s.azure.Edit(id, func(p *fakearm.Properties) { p.Type, p.Train = "microsoft.flux", "preview" })
	refusal := s.fails("plan")
	assert.Contains(t, refusal, `extension_type: Azure has "microsoft.flux", the call has "Microsoft.Dapr"`)

	made := example.DaprFromTheCLI()
	made.Settings["hooks.applyCrds"] = "true"
	s.azure.Install(id, made)
	assert.Contains(t, s.fails("apply", "-auto-approve"), "they still take effect: hooks.applyCrds.")
	assert.Equal(t, []string{"PATCH extensions/dapr"}, summary(s.azure.TakeWrites()))
}

func TestADaprThatTheCLIMigratedIsAdoptedWithItsKeys(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	left := map[string]string{"existingDaprReleaseName": "dapr", "existingDaprReleaseNamespace": "dapr-system", "global.ha.enabled": "false"}
	id := fakearm.ExtensionID(fakearm.ClusterID("aks"), "dapr")
	s.azure.Install(id, fakearm.Properties{Type: "microsoft.dapr", AutoUpgrade: true, Settings: left})
	s.write("import.tf", importBlock("dapr.module.extension."+extensionAddress, id))
	call := ready("dapr", "aks", adopting.with(args{"configuration_settings": jsonText(t, left)}))
	s.call(calls{"dapr": call})
	assert.Contains(t, s.apply(), "[cli_leftover]")
	s.call(calls{"dapr": call.with(args{"checks": `{ level = "strict", ignore = ["cli_only_key"] }`})})
	s.apply()
	s.plansNothing()
}

func TestABareResourceMovesInWithoutAReinstall(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := movingIn(t)
	s.call(calls{"flux": adopting})
	s.apply()
	assert.Empty(t, s.azure.TakeWrites())
	assert.Equal(t, idOf("flux"), output[moduleOutputs](s, "flux").ID)
}

func TestManyClustersAreAdoptedWithOneImportAndRenamedWithoutAWrite(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	ids := map[string]string{"old": fakearm.ClusterID("old"), "pasted": strings.Replace(fakearm.ClusterID("pasted"), "resourceGroups", "resourcegroups", 1)}
	for key := range ids {
		s.azure.Install(fluxOn(key), fakearm.Properties{Type: "microsoft.flux", AutoUpgrade: true, Train: "Stable"})
	}
	s.write("recipe.tf", s.documented(operationsPage, "Adopt many clusters", "hcl")+`variable "cluster_ids" { default = `+jsonText(t, ids)+" }")
	s.call(calls{"flux": multiCluster(map[string]string{"old": "", "pasted": ""}, adopting)})
	assert.Contains(t, s.apply(), "2 imported")

	renamed := multiCluster(map[string]string{"new": "cluster_id = " + quote(ids["old"]), "pasted": ""}, nil)
	s.write("recipe.tf", s.documented(operationsPage, "Rename a key of clusters", "hcl"))
	s.call(calls{"flux": renamed})
	s.apply()

	s.write("recipe.tf", s.documented(operationsPage, "Rename a call", "hcl"))
	s.call(calls{"gitops": renamed})
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
	s.plansNothing()
}

func TestOneClusterIsHandedOverWithItsExtension(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"old": "", "stays": ""}, nil))
	s.write("recipe.tf", s.documented(operationsPage, "Hand a cluster over", "hcl"))
	s.call(calls{"flux": multiCluster(map[string]string{"stays": ""}, nil)})
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
	assert.NotContains(t, s.read("terraform.tfstate"), fluxOn("old"))
}

func TestAClusterIsRebuiltInOneApply(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "complete", fakearm.Options{})
	s.apply()
	s.refusesWith([]string{"-replace=azurerm_kubernetes_cluster.this"}, "(unknown until apply)")
	s.followIn(operationsPage, "Rebuild a cluster")
	assert.Equal(t, reinstall, summary(matching(s.azure.TakeWrites(), "/extensions/")))
	s.plansNothing()
}

func TestMovingASecretInTheAdvisedOrderNeverPrintsIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	app := func(more args) calls { return both(more.with(args{"extension_type": `"contoso.app"`})) }
	s.setSecrets(map[string]string{"apiKey": secretValue})
	public := args{"configuration_settings": "sensitive(" + secretsFile + ")"}
	s.call(app(public.with(warnOnly)))
	s.write("main_override.tf", sensitiveOutputs("root"))
	s.apply()
	s.call(app(public))
	s.refuses(`first set it to sensitive("moved") and apply, then rotate`)

	s.call(app(args{"configuration_settings": `{ apiKey = sensitive("moved") }`}))
	s.apply()
	s.call(app(args{"configuration_protected_settings": secretsFile}))
	_, afterApply, _ := strings.Cut(s.apply(), "Modifications complete")
	assert.Equal(t, 2, strings.Count(afterApply, "[leftover_setting]"), afterApply)
	assert.NotContains(t, afterApply, "apiKey")

	for _, id := range bothIDs {
		s.azure.Edit(id, func(p *fakearm.Properties) { p.Settings["apiKey"] = "old" })
	}
	assert.Equal(t, 2, strings.Count(s.fails("apply", "-auto-approve"), "[exposed_secret]"))
}

func TestSwitchingOffAFeatureOnlyWarnsOfTheKeysThatItLeaves(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	off := calls{"flux": ready("flux", "flux", nil), "azureml": azureMLWith("azureml", args{"training_enabled": "true"})}
	s.call(calls{
		"flux":    off["flux"].with(args{"workload_identity": identityWith("")}),
		"azureml": off["azureml"].with(args{"inference": `{ service_type = "loadBalancer", internal_load_balancer_enabled = true, tls_hostname = "a", tls_secret_name = "b" }`}),
	})
	s.apply()
	s.call(off)
	assert.Equal(t, 2, strings.Count(s.apply(), "[leftover_setting]"))
}

func TestAReadyModuleDerivesNoKeyThatTheCallerProtects(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	all := calls{"flux": ready("flux", "a", nil), "argocd": ready("argocd", "b", nil), "dapr": ready("dapr", "c", nil), "azureml": azureMLWith("d", args{"training_enabled": "true"}), "backup": backupOf("e", nil)}
	keys := map[string]string{"flux": "multiTenancy.enforce", "argocd": "redis-ha.enabled", "dapr": "global.mtls.enabled", "azureml": "installVolcano", "backup": "credentials.tenantId"}
	for name, key := range keys {
		all[name] = all[name].with(strict).with(args{"configuration_protected_settings": "{ " + quote(key) + " = true }"})
	}
	s.call(all)
	planned := s.run("plan")
	for _, key := range keys {
		assert.NotContains(t, planned, key)
	}
}
