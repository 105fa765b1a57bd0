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
	s := newStack(t, fakearm.Options{})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Failure: "Helm installation failed"})
	s.call(calls{"flux": {"release": `{ extension_version = "9.9.9" }`}})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "Helm installation failed")

	// The guard lets the cause be corrected, since nothing was installed.
	s.call(calls{"flux": {}})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "already exists")
	s.azure.TakeRequests()

	s.follow("A failed install")
	assert.Equal(t, reinstall, summary(s.azure.TakeWrites()))
	assert.Equal(t, "Succeeded", s.azure.Extension(idOf("flux")).Properties.State)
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
	s.follow("A timeout")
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

func TestAPlainRetrySendsASecretWhoseUpdateFailed(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, c := range map[string]struct {
		before args
		flags  []string
	}{
		"a rotation":                {before: withSecrets},
		"a first secret":            {before: withSecrets.with(args{"configuration_protected_settings": ""})},
		"a rotation under a target": {withSecrets, []string{"-target=module.root." + extensionAddress, "-target=module.many." + extensionAddress}},
	} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, fakearm.Options{})
			s.write("first.tf", createsFirst("many"))
			s.setSecrets(map[string]string{secretKey: secretValue})
			s.call(both(c.before))
			s.apply()

			rotated := map[string]string{secretKey: secretValue + "-2"}
			s.setSecrets(rotated)
			s.call(both(withSecrets))
			for _, method := range []string{http.MethodPatch, http.MethodPut} { // the update fails, and so does the first retry
				fault := fakearm.Fault{Method: method, Path: "/extensions/", Failure: "Helm upgrade failed"}
				s.azure.Inject(fault, fault)
				assert.Contains(t, s.fails("apply", append(c.flags, "-auto-approve")...), fault.Failure)
				c.flags = nil
			}
			s.apply()
			for _, id := range bothIDs {
				assert.Equal(t, rotated, s.azure.Extension(id).Properties.Protected)
			}
			s.plansNothing()
		})
	}
}

func TestSecretsWhoseInstallFailedNeedNoDeployment(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/root/", Failure: "Helm installation failed"}, fakearm.Fault{Method: http.MethodPut, Path: "/one/", Status: http.StatusForbidden})
	s.call(both(withSecrets))
	s.fails("apply", "-auto-approve")
	s.azure.TakeRequests()
	s.run("import", "module.root."+extensionAddress, idOf("root"))
	s.apply()
	assert.ElementsMatch(t, []string{"PATCH extensions/root", "PUT extensions/flux"}, summary(s.azure.TakeWrites()))
}

func TestSecretsThatAreUnknownAtPlanMayTurnOutToBeNone(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	s.call(calls{"flux": {"configuration_protected_settings": `jsondecode(` + afterApply("{}") + `)`}})
	assert.NotContains(t, s.apply(), "Warning:")
	assert.Equal(t, []string{"PUT extensions/flux"}, summary(s.azure.TakeWrites()))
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
	s.follow("A deleted cluster")
	assert.Equal(t, secretValue, s.azure.Extension(fakearm.ExtensionID(fakearm.ClusterID("successor"), "flux")).Properties.Protected[secretKey])
}
