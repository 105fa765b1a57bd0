package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestTheDaprExampleSendsEverySwitch(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	created, deleted := newExample(t, "dapr", fakearm.Options{}).roundTrip()
	assert.Equal(t, map[string]string{
		"global.clusterType": "managedclusters", "global.ha.enabled": "true", "global.mtls.enabled": "true", "global.prometheus.enabled": "true",
		`global.nodeSelector.kubernetes\.azure\.com/mode`: "user",
	}, body[fakearm.Extension](t, only(t, created, "/extensions/")).Properties.Settings)
	assert.Equal(t, []string{"DELETE extensions/dapr"}, summary(deleted))
}

func TestDaprGuardsTheSettingsThatAzureCannotChange(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"certificate": example.Certificate, "key": example.PrivateKey})
	call := ready("dapr", "aks", args{
		"node_selector": `{ "already\\.escaped/label" = "a" }`,
		"certificates":  strings.ReplaceAll(`{ root_certificate_pem = @.certificate, issuer_certificate_pem = @.certificate, issuer_key_pem = @.key }`, "@", secretsFile),
	})
	s.call(calls{"dapr": call})
	assert.NotContains(t, s.apply(), "Warning:")
	sent := body[fakearm.Extension](t, s.azure.TakeWrites()[0]).Properties
	assert.Equal(t, example.PrivateKey, sent.Protected["dapr_sentry.tls.issuer.keyPEM"])
	assert.Len(t, sent.Protected, 3)
	assert.Contains(t, sent.Settings, `global.nodeSelector.already\.escaped/label`)

	changed := call.with(args{
		"high_availability_enabled": "false",
		"mtls_enabled":              "false",
		"configuration_settings":    `{ "dapr_placement.logLevel" = "debug", "dapr_placement.extraEnvVars.A" = sensitive(` + secretsFile + `.certificate) }`,
	})
	s.call(calls{"dapr": changed})
	s.refuses(daprCannotChange, `"global.ha.enabled" = "true" -> "false"`)

	s.call(calls{"dapr": call.with(args{"configuration_settings": `{ "dapr_scheduler.cluster.storageSize" = "4Gi" }`})})
	s.refuses(daprCannotChange)

	s.call(calls{"dapr": call.with(args{"configuration_settings": `{ "dapr_placement.logLevel" = ` + afterApply("debug") + ` }`})})
	s.refuses(daprCannotChange)

	s.call(calls{"dapr": call.with(args{"mtls_enabled": "false"})})
	s.apply()
	assert.Equal(t, []string{"PATCH extensions/dapr"}, summary(s.azure.TakeWrites()), "other settings still update")

	s.call(calls{"dapr": changed})
	s.run("apply", "-auto-approve", "-replace=module.dapr.module.extension."+extensionAddress)
	assert.Equal(t, []string{"DELETE extensions/dapr", "PUT extensions/dapr"}, summary(s.azure.TakeWrites()))
}

func TestDaprTakesAFixedSettingThatAzureAlreadyHolds(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, ready("dapr", "aks", nil))
	s.azure.Edit(fakearm.ExtensionID(fakearm.ClusterID("aks"), "dapr"), func(p *fakearm.Properties) { p.Settings["global.ha.enabled"] = "false" })
	call := ready("dapr", "aks", args{"high_availability_enabled": "false"})
	s.call(calls{"flux": call})
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))

	s.call(calls{"flux": call.with(args{"node_selector": `sensitive({ "a.b/c" = "d" })`, "configuration_settings": `sensitive({ "global.logAsJson" = true })`})})
	s.apply()
	assert.Equal(t, []string{"PATCH extensions/dapr"}, summary(s.azure.TakeWrites()), "sensitive maps plan, and change no fixed setting")

	call = call.with(args{"high_availability_enabled": "true", "node_selector": `{ "a.b/c" = "d" }`, "configuration_settings": `{ "global.logAsJson" = true }`})
	s.call(calls{"flux": call})
	s.refuses(daprCannotChange)
	s.call(calls{"flux": call.with(guardOff)})
	s.apply()
	assert.Equal(t, []string{"PATCH extensions/dapr"}, summary(s.azure.TakeWrites()))
}

func TestAnImportNeverTurnsOnDaprsHighAvailability(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	id := fakearm.ExtensionID(fakearm.ClusterID("aks"), "dapr")
	s.azure.Install(id, fakearm.Properties{Type: "microsoft.dapr", AutoUpgrade: true, Settings: map[string]string{"global.ha.enabled": "false"}})
	s.write("import.tf", importBlock("dapr.module.extension."+extensionAddress, id))
	for _, mode := range []args{nil, adopting, adopting.with(guardOff)} {
		s.call(calls{"dapr": ready("dapr", "aks", mode)})
		s.refuses("Set high_availability_enabled to what Dapr runs with")
	}

	s.call(calls{"dapr": ready("dapr", "aks", adopting.with(args{"high_availability_enabled": "false"}))})
	s.apply()
	assert.Equal(t, "false", s.azure.Extension(id).Properties.Settings["global.ha.enabled"])
}

func TestDaprTakesAnUnknownValueAndSaysWhenItCannotTell(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, ready("dapr", "aks", nil))
	s.call(calls{
		"values": valuesCall(t).with(args{"values": `[yamlencode({ dapr_operator = { logLevel = ` + afterApply("debug") + ` } })]`}),
		"flux":   ready("dapr", "aks", args{"configuration_settings": "module.values.settings"}),
	})
	assert.NotContains(t, s.refuses("the guard cannot tell", "merge() it in under its own key"), daprCannotChange)

	s.call(calls{"flux": ready("dapr", "aks", args{"configuration_settings": `{ "dapr_operator.logLevel" = ` + afterApply("debug") + ` }`})})
	s.apply()
	assert.Equal(t, []string{"PATCH extensions/dapr"}, summary(s.azure.TakeWrites()))
}
