package test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAFailedInstallLeavesAnOrphanThatCanBeReplaced(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Failure: "Helm installation failed"})
	s.call(calls{"flux": {"prevent_replacement": "true", "release": `{ extension_version = "9.9.9" }`}})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "Helm installation failed")

	// The guard lets the cause be corrected, since nothing was installed.
	s.call(calls{"flux": {"prevent_replacement": "true"}})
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

func TestAFailedUpdateNeedsItsProtectedSettingsSentAgain(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, withSecrets)
	rotated := map[string]string{secretKey: secretValue + "-2"}
	s.setSecrets(rotated)
	s.call(calls{"flux": withSecrets.with(args{"configuration_settings": `{ a = "new" }`})})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPatch, Failure: "Helm upgrade failed"})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "Helm upgrade failed")

	assert.Contains(t, s.run("plan"), "[unsent_secret]")
	s.call(calls{"flux": withSecrets.with(args{"configuration_settings": `{ a = "new" }`, "checks": `{ level = "error" }`})})
	s.refuses("[unsent_secret]", "terraform state rm")

	s.call(calls{"flux": withSecrets.with(args{"configuration_settings": `{ a = "new" }`})})
	s.apply()
	held := s.azure.Extension(idOf("flux")).Properties
	assert.Equal(t, "new", held.Settings["a"], "the next apply completes the public settings")
	assert.NotEqual(t, rotated, held.Protected, "the provider no longer records values that never arrived: rewrite docs/operations.md")

	s.azure.TakeRequests()
	s.follow("A failed update")
	assert.Equal(t, []string{"PATCH extensions/flux"}, summary(s.azure.TakeWrites()))
	assert.Equal(t, rotated, s.azure.Extension(idOf("flux")).Properties.Protected)
	s.plansNothing()
}

func TestAFirstSecretIsReportedOnlyIfNoPlanWillSendIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	parallel(t, "its update fails", func(t *testing.T) {
		s := installed(t, fakearm.Options{}, withSecrets.with(args{"configuration_protected_settings": ""}))
		s.azure.Inject(fakearm.Fault{Method: http.MethodPatch, Status: http.StatusForbidden})
		s.call(calls{"flux": withSecrets})
		assert.NotContains(t, s.fails("apply", "-auto-approve"), "[unsent_secret]")
		assert.Contains(t, s.run("plan"), "[unsent_secret]")
	})
	parallel(t, "its install fails", func(t *testing.T) {
		s := newStack(t, fakearm.Options{})
		s.setSecrets(map[string]string{secretKey: secretValue})
		s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Failure: "Helm installation failed"})
		s.call(calls{"flux": withSecrets})
		s.fails("apply", "-auto-approve")
		s.run("import", "module.flux."+extensionAddress, idOf("flux"))
		assert.NotContains(t, s.apply(), "[unsent_secret]")
	})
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
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.call(calls{"one": withSecrets, "two": withSecrets})
	printed := s.apply()
	s.plansNothing()

	s.setSecrets(map[string]string{secretKey: secretValue + "-2"})
	plan := s.plan()
	type record struct {
		Digest string `json:"input"`
		Salt   string `json:"triggers_replace"`
	}
	held := func(call, name string) record {
		return heldBefore[record](t, plan, "module."+call+".module.rotation.terraform_data."+name+"[0]")
	}
	assert.NotEqual(t, held("one", "attempted").Digest, held("two", "attempted").Digest, "the same secrets give the same digest")

	printed += plan.text + s.applyPlan() + s.run("show") + s.run("destroy", "-auto-approve")
	assert.Contains(t, printed, held("one", "attempted").Digest)
	assert.NotContains(t, printed, held("one", "salt").Salt)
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

func TestAFailedInstallAfterAGoodOneCanBeReplacedUnderTheGuard(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, guardOn)
	s.azure.Remove(idOf("flux"))
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Failure: "Helm installation failed"})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "Helm installation failed")
	s.azure.TakeRequests()

	s.follow("A failed install")
	assert.Equal(t, reinstall, summary(s.azure.TakeWrites()))
	s.refusesWith([]string{"-replace=module.flux." + extensionAddress}, wouldBeUninstalled)
}
