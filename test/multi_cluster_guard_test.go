package test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func onCluster(key string) string { return "module.flux." + extensionAddress + `["` + key + `"]` }

func TestTheMultiClusterGuardWatchesThePlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	clusters := map[string]string{"canary": `ring = "canary"`, "prod": ""}
	pins := func(version string, more args) args {
		return multiCluster(clusters, pin(version).with(args{"rings": `{ canary = { extension_version = ` + quote(version) + ` } }`}).with(more))
	}
	s := installed(t, fakearm.Options{}, pins("1.0.0", nil))
	s.refusesWith([]string{"-replace=" + onCluster("prod")}, "ring default: prod Undo")

	s.azure.Edit(fluxOn("prod"), pinInAzure("1.0.5"))
	s.refuses("ring default: prod Undo", `upgrades = { "default" = { from_version =`)
	s.azure.Edit(fluxOn("prod"), pinInAzure("1.0.0"))

	s.call(calls{"flux": pins("1.0.0", args{"release": "{ extension_version = " + afterApply("1.0.0") + " }"})})
	s.refuses("ring default: prod Undo")

	s.call(calls{"flux": pins("1.1.0", args{"reinstall_approved_rings": `["canary"]`})})
	s.apply("-target=" + onCluster("canary"))
	assert.Equal(t, []string{"DELETE canary", "PUT canary"}, touched(s.azure.TakeWrites()))
	s.refuses("ring default: prod Undo")
}

func TestRenamingAClustersKeyIsRefusedUntilItHasThePrintedMovedBlock(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"old": "", "other": ""}, nil))
	s.call(calls{"flux": multiCluster(map[string]string{"old": "", "other": ""}, train("Preview").with(args{"reinstall_approved_rings": `["default"]`}))})
	s.apply()

	s.call(calls{"flux": multiCluster(map[string]string{"new": "cluster_id = " + quote(fakearm.ClusterID("old")), "other": ""}, train("Preview"))})
	printed := regexp.MustCompile(`moved \{ from = (.*?) to = (.*?) \}`).FindStringSubmatch(strings.ReplaceAll(s.refuses("A key of clusters was renamed"), "<this call's address>", "module.flux"))
	require.NotNil(t, printed)
	assert.Equal(t, []string{onCluster("old"), onCluster("new")}, printed[1:])

	s.write("moved.tf", fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", printed[1], printed[2]))
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
	s.plansNothing()

	s.write("moved.tf", "")
	s.call(calls{"flux": multiCluster(map[string]string{"old": "", "other": ""}, train("Preview"))})
	s.refuses("A key of clusters was renamed", `this["<the old key>"]`)
}

func TestOneRefusedDeleteStrandsNoOtherCluster(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	clusters := map[string]string{"a": "", "b": "", "c": "", "d": ""}
	s := installed(t, fakearm.Options{}, multiCluster(clusters, pin("1.0.0")))
	s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Path: "/b/", Status: http.StatusForbidden})
	s.call(calls{"flux": multiCluster(clusters, pin("1.1.0").with(args{"reinstall_approved_rings": `["default"]`}))})
	s.fails("apply", "-auto-approve")
	for key, version := range map[string]string{"a": "1.1.0", "b": "1.0.0", "c": "1.1.0", "d": "1.1.0"} {
		assert.Equal(t, version, s.azure.Extension(fluxOn(key)).Properties.Version, key)
	}

	s.call(calls{"flux": multiCluster(clusters, pin("1.1.0"))})
	s.refuses("ring default: b Undo")
}

func TestANewRingThatIsUnknownAtPlanTouchesNoOtherRing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"old": ""}, nil))
	s.call(calls{"flux": multiCluster(map[string]string{"old": "", "pinned": `ring = "pinned"`, "trained": `ring = "trained"`}, args{
		"rings": fmt.Sprintf("{ pinned = { extension_version = %s }, trained = { release_train = %s } }", afterApply("1.0.0"), afterApply("Preview")),
	})})
	assert.NotContains(t, s.apply(), "Warning:")
	assert.ElementsMatch(t, []string{"PUT pinned", "PUT trained"}, touched(s.azure.TakeWrites()))
}

func TestMultiClusterRecoversUnderItsGuard(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	clusters := map[string]string{"flux": "", "lost": "", "removed": ""}
	s.call(calls{"flux": multiCluster(clusters, nil)})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/lost/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.call(calls{"flux": multiCluster(clusters, pin("1.0.0"))})
	s.refuses(wouldBeUninstalled)
	s.call(calls{"flux": multiCluster(clusters, nil)})
	s.apply()
	assert.Equal(t, []string{"PUT lost"}, touched(s.azure.TakeWrites()), "a failed first apply can be tried again")

	s.azure.Remove(fakearm.ClusterID("lost"))
	clusters["lost"] = "cluster_id = " + quote(fakearm.ClusterID("successor"))
	s.call(calls{"flux": multiCluster(clusters, nil)})
	s.follow("A deleted cluster")
	assert.Equal(t, []string{"PUT successor"}, touched(s.azure.TakeWrites()))

	s.azure.Remove(fluxOn("flux"))
	s.call(calls{"flux": multiCluster(clusters, args{"configuration_settings": `{ useKubeletIdentity = true }`})})
	s.refuses("If the plan only creates it, the guard could not tell")
	s.apply(`-replace=module.flux.terraform_data.record["flux"]`)
	assert.ElementsMatch(t, []string{"PUT flux", "PATCH successor", "PATCH removed"}, touched(s.azure.TakeWrites()))

	delete(clusters, "removed")
	s.call(calls{"flux": multiCluster(clusters, args{"configuration_settings": `{ useKubeletIdentity = true }`})})
	assert.NotContains(t, s.apply("-refresh-only"), "Warning:")
	terraform.RunTerraformCommand(t, s.Options(), "state", "rm", onCluster("flux"))
	s.run("import", onCluster("flux"), fluxOn("flux"))
	s.apply()
	assert.Equal(t, []string{"DELETE removed"}, touched(s.azure.TakeWrites()))
}

func TestMultiClusterReportsARotationThatFailed(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"a": "", "b": ""}, withSecrets))
	s.setSecrets(map[string]string{secretKey: secretValue + "-2"})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPatch, Path: "/b/", Status: http.StatusForbidden})
	assert.NotContains(t, s.fails("apply", "-auto-approve"), "[unsent_secret]")
	assert.Contains(t, s.run("plan"), "[unsent_secret]")
}
