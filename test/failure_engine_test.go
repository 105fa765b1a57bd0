package test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// engineHistories have each kind of template, on a healthy target and on a Failed one. Each is also a test of its own.
var engineHistories = []func(*stack){
	retriesAndRevertsAnUpgrade, repairsByAResend, repairsAFailedInstall, asksAboutAFleet,
	turnsOnTheVaultTier, sendsKeysInEitherCase, correctsAFailedSync, changesAnInstanceUnlessItIsFailed,
}

func TestEveryTemplateDoesTheSameInMicrosoftsEngineAsInTheStandIn(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for _, history := range engineHistories {
		parallel(t, nameOf(history), func(t *testing.T) {
			expected := deployedBy(t, history, engine(t))
			require.NotEmpty(t, expected)
			did, hasRun := ranInTheStandIn.Load(nameOf(history))
			if !hasRun {
				did = deployedBy(t, history, nil)
			}
			assert.Equal(t, expected, did, "the engine is the one expected")
		})
	}
}
