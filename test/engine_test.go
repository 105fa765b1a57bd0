package test

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// engineHistories have each kind of template, on a healthy target and on a Failed one.
var engineHistories = map[string]func(*stack){
	"a failed upgrade is retried and reverted":     retriesAndRevertsAnUpgrade,
	"a resend repairs, also after it failed":       repairsByAResend,
	"a failed install is imported and resent":      repairsAFailedInstall,
	"a fleet is read, Failed and then healthy":     asksAboutAFleet,
	"a policy is made before the instance moves":   turnsOnTheVaultTier,
	"keys that differ in letter case":              sendsKeysInEitherCase,
	"a failed sync is corrected":                   correctsAFailedSync,
	"an instance is changed, but not while Failed": changesAnInstanceUnlessItIsFailed,
}

var planTime = regexp.MustCompile(`\b20\d{12}\b`)

func TestEveryTemplateDoesTheSameInMicrosoftsEngineAsInTheStandIn(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, history := range engineHistories {
		parallel(t, name, func(t *testing.T) {
			var did [2][]string
			for i, options := range []fakearm.Options{{}, {Engine: engine(t)}} {
				options.ProtectionStates, options.PutDropsOmitted, options.FailsInstances = protectedAtOnce.ProtectionStates, true, true
				s := newStack(t, options)
				history(s)
				for _, deployed := range s.azure.Deployments() {
					did[i] = append(did[i], planTime.ReplaceAllString(deployed.What+" "+canonical(t, deployed.Body), "<time>"))
				}
			}
			require.NotEmpty(t, did[1])
			assert.Equal(t, slices.Sorted(slices.Values(did[1])), slices.Sorted(slices.Values(did[0])), "the engine is the one expected")
		})
	}
}

// canonical sorts the members of every object.
func canonical(t testing.TB, text json.RawMessage) string {
	t.Helper()
	var value any
	require.NoError(t, json.Unmarshal(text, &value))
	return jsonText(t, value)
}
