package test

import (
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/live"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

func realAzure(t *testing.T) live.Target {
	t.Helper()
	if testing.Short() || os.Getenv("LIVE_AZURE") != "1" {
		t.Skip("creates and deletes resources in Azure: set LIVE_AZURE=1 and run make e2e-test")
	}
	for _, name := range []string{
		"ACTIONS_ID_TOKEN_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "GITHUB_RUN_ID", "LIVE_LOCATION", "LIVE_VM_SIZE", "LIVE_GIT_TOKEN",
		"LIVE_APP_REPOSITORY", "LIVE_APP_ID", "LIVE_APP_INSTALLATION_ID", "LIVE_APP_PRIVATE_KEY",
	} {
		azureEnv[name] = os.Getenv(name)
	}
	target, err := live.Azure(azureEnv)
	require.NoError(t, err)
	return target
}

func runInAzure(t *testing.T, test liveTest, questions []live.Question) {
	t.Helper()
	setup := live.Setup{T: t, Target: realAzure(t), Deadline: time.Now().Add(live.Lifetime), Open: func(dir string) *workspace.Workspace { return open(t, dir).Workspace }}
	if limit, ok := t.Deadline(); ok && limit.Before(setup.Deadline) {
		setup.Deadline = limit
	}
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	answers, err := test(setup, ctx)
	publish(t, os.Getenv("GITHUB_STEP_SUMMARY"), answers.Table(questions))
	require.NoError(t, err)
}

func TestAzureAgreesWithTheOutputs(t *testing.T) {
	runInAzure(t, live.Setup.Flux, live.FluxQuestions)
}

func TestAzureProtectsACluster(t *testing.T) {
	if os.Getenv("LIVE_BACKUP") != "1" {
		t.Skip("assigns roles in Azure: set LIVE_AZURE=1 and run make e2e-backup")
	}
	runInAzure(t, live.Setup.Backup, live.BackupQuestions)
}

func TestAzureIsSweptOfExpiredGroups(t *testing.T) {
	swept, err := live.Sweep(t.Context(), realAzure(t), time.Now())
	t.Logf("Deleted: %v", swept)
	require.NoError(t, err)
}
