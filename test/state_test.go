package test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

var lastFormat = fmt.Sprint(len(stateFormats))

var everyFormat = flag.Bool("state.all", false, "open every state format, and not only the oldest and the newest")

func formatsToOpen() map[string]string {
	if *everyFormat {
		return stateFormats
	}
	return map[string]string{"1": stateFormats["1"], lastFormat: stateFormats[lastFormat]}
}

// releasedRoles keeps the role that the vault got by default before 2.0.
const releasedRoles = "{ vault_on_account_enabled = false, vault_on_container_enabled = true }"

func releasedCalls(t *testing.T, commit, guard string) calls {
	t.Helper()
	all := calls{
		"preview": {"extension_type": `"Microsoft.Flux"`, "release": `{ release_train = "Preview" }`},
		"offer": withSecrets.with(args{
			"release": `{ extension_version = "1.0.0" }`, "namespaces": `{ target_namespace = "app" }`, "configuration_settings": `{ a = "b" }`,
			"plan": "{ " + offer + `, promotion_code = "free" }`,
		}),
		"dapr":    ready("dapr", "dapr", args{"configuration_settings": `{ "dapr_placement.logLevel" = "Debug" }`}),
		"azureml": azureMLWith("azureml", args{"training_enabled": "true"}),
		"many": multiCluster(map[string]string{"one": `ring = "canary"`, "two": ""}, args{
			"release": `{ extension_version = "1.0.0" }`, "rings": `{ canary = { release_train = "Preview" } }`,
		}),
	}
	if includes(t, "modules/flux") {
		all["flux"] = fluxWith("flux", `{ apps = `+pruning("")+` }`, args{
			"credentials":       `{ apps = { https_user = "git", https_key = values(` + secretsFile + `)[0] } }`,
			"workload_identity": identityWith(`registry_ids = { main = ` + quote(example.RegistryID) + ` }`),
		})
	}
	all["backup"] = backupOf("backup", args{"schedule": `{ interval_hours = 24 }`, "shared_roles": releasedRoles})
	isSince2 := !slices.Contains([]string{stateFormats["1"], stateFormats["2"], stateFormats["3"]}, commit)
	if isSince2 && includes(t, "modules/flux-configuration") { // an earlier one's contents are sent once more
		all["apps"] = syncing(nil)
		all["signed"] = syncing(overHTTPS).with(fromVault("https_key", "null")).with(args{"name": `"signed"`})
	}
	if isSince2 && includes(t, "modules/argocd") {
		all["argocd"] = ready("argocd", "argocd", args{"workload_identity": identityWith("")})
	}
	if guard == "false" { // these have no trigger but the root's, which "offer" and the others show
		maps.DeleteFunc(all, func(name string, _ args) bool {
			return slices.Contains([]string{"preview", "azureml", "argocd", "signed"}, name)
		})
	}
	for name, call := range all {
		all[name] = call.with(args{"prevent_replacement": guard})
	}
	return all
}

func TestTheLastReleasesStateOpensWholeAndPlansNoReinstall(t *testing.T) {
	t.Parallel()
	skipIfShort(t) // it needs the history, which the gate must not
	opensWhole(t, stateFormats[lastFormat], "true")
}

func TestOlderAndUnguardedStateOpensWholeAndPlansNoReinstall(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for format, commit := range formatsToOpen() {
		parallel(t, "format "+format+", unguarded", func(t *testing.T) { opensWhole(t, commit, "false") })
		if format != lastFormat {
			parallel(t, "format "+format+", guarded", func(t *testing.T) { opensWhole(t, commit, "true") })
		}
	}
}

func opensWhole(t *testing.T, commit, guard string) {
	t.Helper()
	s := newStack(t, protectedAtOnce)
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.azure.PutSecret(example.KeyVaultID, "git", secretValue)
	all := releasedCalls(t, commit, guard)
	s.applyReleased(commit, all)
	type everyOutput map[string]struct{ Value map[string]json.RawMessage }
	before := output[everyOutput](s, "")
	require.Len(t, before, len(all))

	s.call(all)
	plan := s.plan()
	plan.firesNoTrigger(t)
	for _, address := range plan.destroys() {
		assert.Contains(t, address, ".terraform_data.", "only a record may go")
	}
	assert.NotContains(t, s.run("plan", "-refresh-only"), "Warning:")
	assert.NotContains(t, plan.text, "Warning:")
	s.applyPlan()
	assert.Empty(t, summary(s.azure.TakeWrites()))

	for name, now := range output[everyOutput](s, "") {
		delete(before[name].Value, "inputs_that_force_replacement") // release no longer does
		maps.DeleteFunc(now.Value, func(output string, _ json.RawMessage) bool { return before[name].Value[output] == nil })
		assert.Equal(t, before[name].Value, now.Value, name)
	}
	s.plansNothing()
}

func TestTheRunThatLeavesAReleaseIsGuardedAndCanUpgrade(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for format, commit := range formatsToOpen() {
		parallel(t, "format "+format, func(t *testing.T) {
			s := newStack(t, protectedAtOnce)
			all := both(pin("1.0.0"))
			all["dapr"], all["backup"] = ready("dapr", "dapr", nil), backupOf("backup", args{"shared_roles": releasedRoles})
			s.applyReleased(commit, all)

			changed := both(pin("1.0.0").with(args{"name": `"other"`}))
			changed["dapr"] = all["dapr"].with(args{"high_availability_enabled": "false"})
			changed["backup"] = all["backup"].with(args{"names": `{ instance = "other" }`})
			s.call(changed)
			s.refuses(`name: Azure has "root"`, `one, name: Azure has "flux"`, daprCannotChange, instanceWouldGo)

			maps.Copy(all, both(pin("1.1.0")))
			all["backup"] = backupOf("backup", nil)
			s.call(all)
			s.apply()
			writes := s.azure.TakeWrites()
			assert.ElementsMatch(t, []string{"PUT root", "PUT one"}, touched(matching(writes, "/extensions/")))
			assert.Len(t, matching(writes, "/roleAssignments/"), 2, "the vault's role on the container makes way for Reader on the account")
			assert.Empty(t, matching(writes, "/backupVaults/"))
		})
	}
}

func TestAnUpgradeAndASecretOfTheLastReleaseAreNotSentAgain(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	resent := args{"upgrade": `{ resend = "1", location = "westeurope" }`}
	for _, version := range []string{"1.0.0", "1.1.0"} {
		s.setSecrets(map[string]string{secretKey: secretValue + version})
		s.applyReleased(stateFormats[lastFormat], both(withSecrets.with(pin(version)).with(resent)))
	}
	s.call(both(withSecrets.with(pin("1.1.0")).with(resent)))
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
	s.plansNothing()
}

func TestAnUpgradeLeftInAReleasedCallIsNotRunAgain(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for format, guard := range map[string]string{"2": "false", "3": "true"} {
		parallel(t, "format "+format, func(t *testing.T) {
			s := newStack(t, protectedAtOnce)
			call := pin("1.0.0").with(args{"prevent_replacement": guard})
			s.applyReleased(stateFormats[format], both(call))
			all := both(call.with(pin("1.1.0")).with(args{"upgrade": `{ from_version = "1.0.0", location = "westeurope" }`}))
			s.applyReleased(stateFormats[format], all)

			s.call(all)
			s.refuses("upgrade has no field from_version", "An entry of upgrades has no field from_version")
			s.call(both(call.with(pin("1.1.0"))))
			s.apply()
			assert.Empty(t, s.sent())
			s.plansNothing()
		})
	}
}
