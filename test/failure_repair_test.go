package test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// ARM refuses to read a Failed resource. failure_engine_test.go runs the functions that take a stack again.

func (s *stack) editBoth(change func(*fakearm.Properties)) {
	for _, id := range bothIDs {
		s.azure.Edit(id, change)
	}
}

func TestRepairOfAFailedUpgradeByARetryAndByARevert(t *testing.T) {
	runsInTheStandIn(t, retriesAndRevertsAnUpgrade)
}

func retriesAndRevertsAnUpgrade(s *stack) {
	s.call(both(pin("1.0.0")))
	s.apply()
	for _, step := range [][2]string{{"1.1.0", "1.1.0"}, {"1.2.0", "1.1.0"}} {
		s.call(both(pin(step[0])))
		s.failsInHelm(http.MethodPut)
		s.call(both(pin(step[1])))
		s.apply()
		s.holds("Succeeded 1.1.0", bothIDs...)
	}
	s.plansNothing()
}

func TestRepairByAResendAlsoAfterItFailed(t *testing.T) { runsInTheStandIn(t, repairsByAResend) }

func repairsByAResend(s *stack) {
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.call(both(withSecrets))
	s.apply()
	s.setSecrets(map[string]string{secretKey: secretValue + "-2"})
	s.failsInHelm(http.MethodPatch)
	s.apply()
	s.holds("Succeeded ", bothIDs...)

	s.editBoth(func(p *fakearm.Properties) { p.State = "Failed" }) // by an automatic upgrade
	s.call(both(withSecrets.with(pin("1.0.0"))))
	s.stops(cannotRead, resendStep, idOf("root"))

	s.call(both(withSecrets.with(pin("1.0.0")).with(resend("1"))))
	denied := fakearm.Fault{Method: http.MethodPut, Path: "/deployments/", Status: http.StatusForbidden}
	s.azure.Inject(denied, denied)
	s.fails("apply", "-auto-approve")
	s.apply()
	s.holds("Succeeded 1.0.0", bothIDs...)

	s.passes(25 * time.Hour)
	s.setElsewhere(bothIDs...)
	s.call(both(withSecrets.with(pin("1.1.0")).with(resend("1"))))
	assert.Equal(s.t, 2, strings.Count(s.stops(), lacksSecret), "a resend that stays in the call covers no upgrade after a day")
}

func TestRepairOfAFailedInstallByAnImportAndAResend(t *testing.T) {
	runsInTheStandIn(t, repairsAFailedInstall)
}

func repairsAFailedInstall(s *stack) {
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Failure: "Helm installation failed"})
	s.call(calls{"flux": setting("1")})
	s.fails("apply", "-auto-approve")
	s.azure.TakeRequests()

	s.write("import.tf", s.documented(troubleshootingPage, "Import it and send the call again", "hcl")+`variable "extension_id" { default = `+quote(idOf("flux"))+" }")
	s.call(calls{"flux": setting("1").with(args{"upgrade": `{ resend = "1" }`})})
	s.apply()
	assert.Equal(s.t, []string{"PUT flux"}, s.sent())
	s.holds("Succeeded ", idOf("flux"))
	s.plansNothing()
}

func TestAnUpgradeKeepsKeysThatDifferInLetterCase(t *testing.T) {
	runsInTheStandIn(t, sendsKeysInEitherCase)
}

func sendsKeysInEitherCase(s *stack) {
	public := map[string]string{"env.http_proxy": "a", "env.HTTP_PROXY": "b", "odd": "[odd]", "date": "2026-01-02T03:04:05+01:00"}
	secrets := map[string]string{"env.no_proxy": secretValue, "env.NO_PROXY": secretValue + "-2"}
	s.setSecrets(secrets)
	call := withSecrets.with(args{"configuration_settings": jsonText(s.t, public), "checks": `{ ignore = ["foreign"] }`})
	s.call(both(call.with(pin("1.0.0"))))
	s.apply()
	s.editBoth(func(p *fakearm.Properties) { p.Settings["foreign"] = "x" })
	public["foreign"] = "x"

	for _, more := range []args{nil, resend("1")} {
		s.call(both(call.with(pin("1.1.0")).with(more)))
		s.apply()
		for _, id := range bothIDs {
			assert.Equal(s.t, public, s.azure.Extension(id).Properties.Settings)
			assert.Equal(s.t, secrets, s.azure.Extension(id).Properties.Protected)
		}
	}

	s.passes(25 * time.Hour)
	s.editBoth(func(p *fakearm.Properties) { p.Protected["env.No_Proxy"] = secretValue })
	s.call(both(call.with(pin("1.2.0"))))
	s.stops(lacksSecret)
}

func TestRepairOfAFailedSync(t *testing.T) { runsInTheStandIn(t, correctsAFailedSync) }

func correctsAFailedSync(s *stack) {
	needsProviderOf(s.t, "modules/flux-configuration")
	version := quote(s.azure.PutSecret(example.KeyVaultID, "git", example.PrivateKey))
	from := func(host string) {
		s.call(calls{
			"public": syncing(fromGit(`url = "https://` + host + `/a"`)),
			"key":    syncing(fromGit(`url = "ssh://git@` + host + `/a"`)).with(fromVault("ssh_private_key", version)).with(args{"name": `"key"`}),
			"app":    syncing(fromGit(`url = "https://` + host + `/a"`)).with(fromApp(`app_id = 1, installation_id = 2, private_key = { name = "git" }`)).with(args{"name": `"app"`}),
		})
	}
	from("example.invalid")
	assert.Equal(s.t, 3, strings.Count(s.fails("apply", "-auto-approve"), "Error: waiting for creation"))
	from("example.com")
	s.apply()
	for id, held := range s.azure.Holdings() {
		assert.Contains(s.t, held, `"complianceState":"Compliant"`, id)
	}

	s.call(calls{"key": syncing(publicGit).with(args{"name": `"key"`})})
	assert.Contains(s.t, s.fails("apply", "-auto-approve"), "Azure holds a credential that the call lacks")
}

func TestRepairOfAFailedBackupInstance(t *testing.T) {
	runsInTheStandIn(t, changesAnInstanceUnlessItIsFailed)
}

func changesAnInstanceUnlessItIsFailed(s *stack) {
	var many []string
	for i := range 200 {
		many = append(many, fmt.Sprintf("%060d", i))
	}
	covers := func(namespaces ...string) {
		s.call(calls{"backup": backupOf("aks", noSharedRoles.with(args{"contents": "{ included_namespaces = " + jsonText(s.t, namespaces) + " }"}))})
	}
	covers(many[:100]...)
	s.apply()
	id := output[backupOutputs](s, "backup").Instance
	covers(many[100:]...) // more than the tags can name
	s.azure.TakeRequests()
	s.apply()
	sent := string(matching(s.azure.TakeWrites(), "/backupInstances/")[0].Body)
	for _, leftOut := range []string{"null", "policyVersion", "resourceProperties", "provisioningState"} {
		assert.NotContains(s.t, sent, leftOut)
	}

	covers("web")
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/backupInstances/", Failure: "injected fault"})
	s.fails("apply", "-auto-approve")
	s.stops(cannotRead, troubleshootingPage)

	// The page's az command reads the instance, drops its status, and PUTs it. Unlike a template, it can read one that is Failed.
	require.Contains(s.t, read(s.t, troubleshootingPage), "az dataprotection backup-instance update-policy")
	var held properties[map[string]json.RawMessage]
	require.NoError(s.t, json.Unmarshal([]byte(s.sendsByHand(http.MethodGet, id, "")), &held))
	require.JSONEq(s.t, `"Failed"`, string(held.Properties["provisioningState"]))
	for _, status := range []string{"provisioningState", "currentProtectionState", "protectionStatus"} {
		delete(held.Properties, status)
	}
	s.sendsByHand(http.MethodPut, id, jsonText(s.t, held))
	s.apply()
	assert.Empty(s.t, deletes(s.azure.TakeWrites()))
	assert.Equal(s.t, "ProtectionConfigured", output[backupOutputs](s, "backup").State)
}

func TestAnUpgradeWhoseFailureLeavesNoSignIsRepairedByAResend(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, moves := range map[string]fakearm.FailedUpgrade{"neither version moves": fakearm.MovesNeither, "both move": fakearm.MovesBoth} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, fakearm.Options{FailedUpgrade: moves})
			s.call(both(pin("1.0.0")))
			s.apply()
			s.call(both(pin("1.1.0")))
			s.failsInHelm(http.MethodPut)
			s.stops(cannotRead, resendStep)

			s.call(both(pin("1.1.0").with(resend("1"))))
			s.failsInHelm(http.MethodPut)
			s.apply()
			s.holds("Succeeded 1.1.0", bothIDs...)
			s.plansNothing()
		})
	}
}

func TestTheRetryOfAFailedUpgradeMayEditASettingToo(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(both(setting("1").with(pin("1.0.0"))))
	s.apply()
	s.call(both(setting("1").with(pin("1.1.0"))))
	s.failsInHelm(http.MethodPut)
	s.call(both(setting("2").with(pin("1.1.0"))))
	s.apply()
	s.holds("Succeeded 1.1.0", bothIDs...)
	s.plansNothing()
}
