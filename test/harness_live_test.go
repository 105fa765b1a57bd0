package test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/live"
)

type liveTest func(live.Setup, context.Context) (live.Answers, error)

// publish logs a table, and makes it the summary of the workflow's step if there is one.
func publish(t *testing.T, summaryFile, table string) {
	t.Helper()
	t.Log("\n" + table)
	if summaryFile != "" {
		require.NoError(t, os.WriteFile(summaryFile, []byte("## "+t.Name()+"\n\n"+table), 0o600))
	}
}
