package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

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
	s.call(both(app.with(pin("1.1.0"))))
	for range 2 {
		assert.Equal(t, 2, strings.Count(s.stops(), lacksSecret))
	}

	s.setSecrets(secrets)
	s.call(both(withSecrets.with(pin("1.1.0"))))
	s.apply()
	s.holds("Succeeded 1.1.0", bothIDs...)

	s.azure.Edit(idOf("root"), func(p *fakearm.Properties) { p.Protected = map[string]string{secretKey: "", "third": ""} })
	s.call(both(withSecrets.with(pin("1.2.0"))))
	assert.Contains(t, s.fails("apply", "-auto-approve"), lacksSecret, "a call with secrets of its own is stopped too")
	s.holds("Succeeded 1.1.0", idOf("root"))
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

	step := s.documentedInputs(troubleshootingPage, "Send the call again")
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

func TestAnUpgradeKeepsAKeyThatTheCallLeavesToOthers(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{PutDropsOmitted: true})
	s.call(both(setting("1").with(pin("1.0.0"))))
	s.apply()
	for _, step := range []struct {
		version, ignore string
		held            map[string]string
	}{
		{"1.1.0", "unmanaged_setting", map[string]string{"a": "1", "foreign": "[odd]", "stray": "x"}},
		{"1.2.0", "foreign", map[string]string{"a": "1", "foreign": "[odd]"}},
	} {
		for _, id := range bothIDs {
			s.azure.Edit(id, func(p *fakearm.Properties) { p.Settings["foreign"], p.Settings["stray"] = "[odd]", "x" })
		}
		s.call(both(setting("1").with(pin(step.version)).with(args{"checks": "{ ignore = [" + quote(step.ignore) + "] }"})))
		s.apply()
		for _, id := range bothIDs {
			assert.Equal(t, step.held, s.azure.Extension(id).Properties.Settings, id)
		}
	}
	assert.Equal(t, []string{"foreign"}, output[moduleOutputs](s, "root").UnmanagedKeys)
}

func TestOneEditMayUpgradeAndDropAKeyThatThePutRemoves(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{PutDropsOmitted: true})
	s.call(both(setting("1").with(pin("1.0.0"))))
	s.apply()
	s.call(both(setting("null").with(pin("1.1.0"))))
	assert.NotContains(t, s.apply(), "Warning:")
	s.plansNothing()
}

func TestAnUpgradeThatWouldWipeASecretCanBeGivenUp(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, pin("1.0.0"))
	s.azure.Edit(idOf("flux"), func(p *fakearm.Properties) { p.Protected = map[string]string{secretKey: secretValue} })
	for _, version := range []string{"1.1.0", "1.0.0"} {
		s.call(calls{"flux": pin(version)})
		s.stops("revert it and apply once with deployments_enabled = false")
	}
	for _, call := range []args{switchedOff, nil} {
		s.call(calls{"flux": pin("1.0.0").with(call)})
		s.apply()
	}
	assert.Empty(t, summary(s.azure.TakeWrites()))
	s.plansNothing()
}
