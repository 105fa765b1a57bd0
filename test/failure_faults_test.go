package test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAFailedInstallLeavesAnOrphanThatCanBeReplaced(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	named := args{"name": `"flux"`}
	for name, c := range map[string]struct {
		kind string
		call args
	}{
		".":                {"The root", args{}},
		"modules/dapr":     {"A ready module", ready("dapr", "flux", named.with(args{"high_availability_enabled": "true"}))},
		"modules/argocd":   {"A ready module", deployingTo(target("prod", "")).with(named).with(args{"cluster_id": quote(fakearm.ClusterID("flux"))})},
		"modules/backup":   {"A ready module", backupOf("flux", named)},
		"modules/flux":     {"A ready module", ready("flux", "flux", nil)},
		multiClusterModule: {"Multi-cluster", multiCluster(map[string]string{"flux": ""}, nil)},
	} {
		parallel(t, name, func(t *testing.T) {
			needsProviderOf(t, name)
			s := newStack(t, fakearm.Options{})
			s.kind = c.kind
			s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/extensions/", Failure: "Helm installation failed"})
			s.call(calls{"flux": c.call.with(pin("9.9.9"))})
			assert.Contains(t, s.fails("apply", "-auto-approve"), "Helm installation failed")

			// The guard lets the cause be corrected, since nothing was installed.
			s.call(calls{"flux": c.call})
			assert.Contains(t, s.fails("apply", "-auto-approve"), "already exists")
			s.azure.TakeRequests()

			s.followIn(troubleshootingPage, "Import it and reinstall")
			assert.Equal(t, reinstall, summary(matching(s.azure.TakeWrites(), "/extensions/")))
			assert.Equal(t, "Succeeded", s.azure.Extension(idOf("flux")).Properties.State)
		})
	}
}

func TestAnInstallThatOutlivesItsTimeoutCanBeKept(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Hangs: true})
	s.call(calls{"flux": {"timeouts": `{ create = "5s" }`}})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "context deadline exceeded")

	s.azure.Edit(idOf("flux"), func(p *fakearm.Properties) { p.State, p.CurrentVersion = "Succeeded", fakearm.LatestVersion })
	s.azure.TakeRequests()
	s.followIn(troubleshootingPage, "A timeout")
	assert.NotContains(t, summary(s.azure.TakeWrites()), "DELETE extensions/flux")
	assert.Equal(t, fakearm.LatestVersion, output[moduleOutputs](s, "flux").CurrentVersion)
}

func TestThrottlingAndPassingServerErrorsAreRetried(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.azure.Inject(
		fakearm.Fault{Method: http.MethodPut, Status: http.StatusTooManyRequests, RetryAfter: "1"},
		fakearm.Fault{Method: http.MethodPut, Status: http.StatusInternalServerError},
		fakearm.Fault{Method: http.MethodGet, Path: "/operations/", Status: http.StatusServiceUnavailable},
	)
	s.call(calls{"flux": {}})
	s.apply()
	assert.Len(t, s.azure.TakeWrites(), 3)
	assert.Equal(t, idOf("flux"), output[moduleOutputs](s, "flux").ID)
}

func TestSecretsThatAreUnknownAtPlanMayTurnOutToBeNone(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	s.call(calls{"flux": {"configuration_protected_settings": `jsondecode(` + afterApply("{}") + `)`}})
	assert.NotContains(t, s.apply(), "Warning:")
	assert.Equal(t, []string{"PUT extensions/flux"}, summary(s.azure.TakeWrites()))
}

func TestChecksThatAreUnknownAtPlanMayTurnTheQuestionOff(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(both(args{"configuration_settings": `{ useKubeletIdentity = true }`, "checks": `{ ignore = [` + afterApply("unfinished_update") + `] }`}))
	s.apply()
	assert.Len(t, s.azure.TakeWrites(), len(bothIDs))
	s.apply()
	assert.Empty(t, s.azure.TakeWrites())
	s.plansNothing()
}

func TestWhatAPlanPrintsCannotConfirmAGuessAtASecret(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	secrets := map[string]string{secretKey: secretValue}
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(jsonText(t, secrets))))
	s.setSecrets(secrets)
	s.call(calls{"one": withSecrets})
	printed := s.apply() + s.run("show") + s.run("plan", "-destroy")
	require.Contains(t, s.read("terraform.tfstate"), digest)

	s.setSecrets(map[string]string{secretKey: secretValue + "-2"})
	assert.NotContains(t, printed+s.apply(), digest)
}

func TestAClusterDeletedUnderneath(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, withSecrets)
	s.azure.Remove(fakearm.ClusterID("flux"))
	assert.Contains(t, s.fails("apply", "-auto-approve"), "ParentResourceNotFound")

	s.call(calls{"flux": withSecrets.with(args{"cluster_id": quote(fakearm.ClusterID("successor"))})})
	s.apply()
	assert.Equal(t, secretValue, s.azure.Extension(fakearm.ExtensionID(fakearm.ClusterID("successor"), "flux")).Properties.Protected[secretKey])
}
