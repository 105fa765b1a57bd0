package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// stateFormats holds one commit for each format that a release has written.
var stateFormats = map[string]string{"1": "97a6780", "2": "7d663a5", "3": "889d981"}

var lastFormat = fmt.Sprint(len(stateFormats))

// unusedRotation matches the only records that may go: those that watch the secrets of an extension that has none.
var unusedRotation = regexp.MustCompile(`^module\.(preview|many|\w+\.module\.extension)\.module\.rotation\.`)

// applyReleased applies calls with the modules of a commit. The next call switches to the working tree.
func (s *stack) applyReleased(commit string, all calls) {
	s.t.Helper()
	if matches, _ := filepath.Glob(filepath.Join(s.Dir, "released")); matches == nil {
		extract := exec.CommandContext(s.t.Context(), "sh", "-ec", `git -C .. archive --prefix=released/ -o "$2/released.tar" "$1"; tar -C "$2" -xf "$2/released.tar"`, "sh", commit, s.Dir)
		printed, err := extract.CombinedOutput()
		require.NoError(s.t, err, "this test needs the repository's history (git fetch --unshallow): %s", printed)
	}
	released := calls{}
	for name, call := range all {
		call = call.completed(name)
		released[name] = call.with(args{"source": strings.Replace(call["source"], "../", "./released/", 1)})
	}
	s.call(released)
	s.apply()
	s.azure.TakeRequests()
}

func releasedCalls(t *testing.T, guard string) calls {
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
	if _, fits := providerFits(t, "modules/flux"); fits {
		all["flux"] = fluxWith("flux", `{ apps = `+pruning("")+` }`, args{
			"credentials": `{ apps = { https_user = "git", https_key = values(` + secretsFile + `)[0] } }`,
			"workload_identity": jsonText(t, map[string]string{
				"identity_id": example.IdentityID, "client_id": example.IdentityClient, "principal_id": example.IdentityPrincipal,
				"tenant_id": fakearm.TenantID, "oidc_issuer_url": example.Issuer,
			}),
		})
	}
	all["backup"] = backupOf("backup", args{"schedule": `{ interval_hours = 24 }`})
	for name, call := range all {
		all[name] = call.with(args{"prevent_replacement": guard})
	}
	return all
}

func TestTheLastReleasesStateOpensWholeAndPlansNoReinstall(t *testing.T) {
	t.Parallel()
	opensWhole(t, stateFormats[lastFormat], "true")
}

func TestOlderAndUnguardedStateOpensWholeAndPlansNoReinstall(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for format, commit := range stateFormats {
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
	all := releasedCalls(t, guard)
	s.applyReleased(commit, all)
	type everyOutput map[string]struct{ Value map[string]json.RawMessage }
	before := output[everyOutput](s, "")
	require.Len(t, before, len(all))

	s.call(all)
	plan := s.plan()
	for _, address := range plan.destroys() {
		assert.Regexp(t, unusedRotation, address)
	}
	assert.NotContains(t, plan.text, "Warning:")
	s.applyPlan()
	assert.Empty(t, summary(s.azure.TakeWrites()))

	for name, now := range output[everyOutput](s, "") {
		maps.DeleteFunc(now.Value, func(output string, _ json.RawMessage) bool { return before[name].Value[output] == nil })
		assert.Equal(t, before[name].Value, now.Value, name)
	}
	s.plansNothing()
}

func TestTheRunThatLeavesAReleaseKeepsItsGuards(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for format, commit := range stateFormats {
		parallel(t, "format "+format, func(t *testing.T) {
			s := newStack(t, protectedAtOnce)
			all := calls{
				"guarded":   pin("1.0.0").with(guardOn),
				"unguarded": {},
				"dapr":      ready("dapr", "dapr", nil),
				"backup":    backupOf("backup", nil),
				"many":      multiCluster(map[string]string{"one": "", "two": ""}, pin("1.0.0")),
			}
			s.applyReleased(commit, all)

			s.azure.Edit(fluxOn("two"), pinInAzure("1.1.0"))
			changed := maps.Clone(all)
			changed["guarded"] = all["guarded"].with(pin("1.1.0"))
			changed["dapr"] = all["dapr"].with(args{"high_availability_enabled": "false"})
			changed["backup"] = all["backup"].with(args{"schedule": `{ retention_days = 30 }`})
			s.call(changed)
			s.refuses(`"guarded" `+wouldBeUninstalled, daprCannotChange, instanceWouldGo, "ring default: two")

			s.azure.Edit(fluxOn("two"), pinInAzure("1.0.0"))
			all["unguarded"] = train("Preview")
			s.call(all)
			s.apply()
			assert.Equal(t, []string{"DELETE unguarded", "PUT unguarded"}, touched(s.azure.TakeWrites()))
		})
	}
}

func TestWhatWasUnderWayInTheLastReleaseIsNotRunAgain(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	one := map[string]string{"one": ""}
	all := calls{"root": pin("1.0.0").with(guardOn), "many": multiCluster(one, pin("1.0.0")), "moved": multiCluster(map[string]string{"two": ""}, nil)}
	s.applyReleased(stateFormats["2"], all)
	all["root"] = all["root"].with(pin("1.1.0")).with(upgradeFrom("1.0.0", ""))
	all["many"] = all["many"].with(pin("1.1.0")).with(upgradesFrom("1.0.0"))
	all["moved"] = all["moved"].with(train("Preview")).with(args{"reinstall_approved_rings": `["default"]`})
	s.applyReleased(stateFormats["2"], all)

	s.call(all)
	for range 2 {
		s.apply()
		assert.Empty(t, summary(s.azure.TakeWrites()))
	}
	s.plansNothing()
}
