package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestRingsUpgradeInPlaceAndAFailureStopsNoOtherCluster(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{ReportsFailedVersion: true})
	s.setSecrets(map[string]string{secretKey: secretValue})
	elsewhere := strings.Replace(fakearm.ClusterID("far"), fakearm.SubscriptionID, fakearm.TenantID, 1)
	clusters := map[string]string{"a": `ring = "canary"`, "b": `ring = "canary"`, "far": `ring = "canary", cluster_id = ` + quote(elsewhere), "loose": ""}
	call := func(canary, loose, upgrades string, more args) calls {
		return calls{"flux": multiCluster(clusters, pin(loose).with(args{
			"rings": `{ canary = { extension_version = ` + quote(canary) + ` } }`, "upgrades": upgrades,
			"cluster_protected_settings": `{ a = ` + secretsFile + ` }`, "checks": `{ ignore = ["unknown_key"] }`,
		}).with(more))}
	}
	const from = `from_version = "1.0.0", location = "westeurope"`
	upgraded := func() []string { return touched(matching(s.azure.TakeWrites(), "/extensions/")) }
	s.call(call("1.0.0", "1.0.0", "", nil))
	s.apply()

	s.call(call("1.1.0", "1.1.0", `{ canary = { `+from+` } }`, args{"reinstall_approved_rings": `["default"]`}))
	s.refuses("Apply the two one after the other. ring default: loose")

	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/b/", Failure: "Helm upgrade failed"})
	s.call(call("1.1.0", "1.0.0", `{ canary = { `+from+` } }`, nil))
	assert.Contains(t, s.fails("apply", "-auto-approve"), "Helm upgrade failed")
	assert.ElementsMatch(t, []string{"PUT a", "PUT b", "PUT far"}, upgraded())
	assert.Equal(t, "1.1.0", s.azure.Extension(fakearm.ExtensionID(elsewhere, "flux")).Properties.Version)
	assert.Equal(t, map[string]string{secretKey: secretValue}, s.azure.Extension(fluxOn("a")).Properties.Protected)
	s.refuses(`ring canary: b "will be created"`, "for one cluster in from_versions")

	finished := `canary = { ` + from + `, from_versions = { b = "1.1.0" } }`
	s.call(call("1.1.0", "1.0.0", `{ `+finished+` }`, nil))
	s.apply()
	assert.Equal(t, []string{"PUT b"}, upgraded())

	s.call(call("1.1.0", "1.1.0", `{ `+finished+`, default = { `+from+` } }`, nil))
	s.apply()
	assert.Equal(t, []string{"PUT loose"}, upgraded())
	assert.Equal(t, map[string][]string{"1.1.0": {"a", "b", "far", "loose"}}, output[multiClusterOutputs](s, "flux").ByVersion)
	s.plansNothing()

	s.call(call("1.1.0", "1.1.0", "", nil))
	s.apply()
	assert.Empty(t, upgraded())
}

func TestEachChangeOfTrainIsOneApply(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := func(second, preview, upgrades string) args {
		return multiCluster(map[string]string{"one": `ring = "preview"`, "two": second}, args{"rings": "{ preview = " + preview + " }", "upgrades": upgrades})
	}
	const from, onPreview = `from_version = "auto", location = "westeurope"`, `{ release_train = "Preview" }`
	s := installed(t, fakearm.Options{}, call("", "{}", ""))
	for _, step := range []struct {
		name string
		call args
		held string // by one and by two
	}{
		{"change a ring's train", call("", onPreview, "{ preview = { "+from+" } }"), "Preview, Stable"},
		{"move a cluster to a ring on another train", call(`ring = "preview"`, onPreview, "{ preview = { "+from+" } }"), "Preview, Preview"},
		{"take upgrades out", call(`ring = "preview"`, onPreview, ""), "Preview, Preview"},
		{"pin a ring that follows Preview", call(`ring = "preview"`, `{ extension_version = "1.0.0" }`, `{ preview = { `+from+`, release_train = "Preview" } }`), "Preview1.0.0, Preview1.0.0"},
		{"take upgrades out again", call(`ring = "preview"`, `{ extension_version = "1.0.0" }`, ""), "Preview1.0.0, Preview1.0.0"},
	} {
		s.call(calls{"flux": step.call})
		s.apply()
		one, two := s.azure.Extension(fluxOn("one")).Properties, s.azure.Extension(fluxOn("two")).Properties
		assert.Equal(t, step.held, one.Train+one.Version+", "+two.Train+two.Version, step.name)
		assert.Empty(t, deletes(s.azure.TakeWrites()), step.name)
	}
	s.plansNothing()
}

func TestAClusterThatJoinsAListedRingIsInstalledAtTheNewRelease(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"one": ""}, pin("1.0.0")))
	clusters := map[string]string{"one": ""}
	for _, joins := range []string{"with", "after"} {
		clusters[joins] = ""
		s.call(calls{"flux": multiCluster(clusters, pin("1.1.0").with(upgradesFrom("1.0.0")))})
		s.apply()
		assert.Equal(t, "1.1.0", body[fakearm.Extension](t, only(t, s.azure.TakeWrites(), "/managedClusters/"+joins+"/")).Properties.Version)
		s.plansNothing()
	}

	s.call(calls{"flux": multiCluster(clusters, pin("1.2.0").with(upgradesFrom("1.1.0")))})
	s.apply()
	assert.ElementsMatch(t, []string{"PUT one", "PUT with", "PUT after"}, touched(matching(s.azure.TakeWrites(), "/extensions/")), "the next upgrade takes them all")
}

func TestUpgradesAreRefusedForMoreThan500Clusters(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{"flux": multiCluster(nil, pin("1.1.0").with(args{
		"clusters": `{ for i in range(501) : "c${i}" => { cluster_id = "` + fakearm.ClusterID("c${i}") + `" } }`,
		"upgrades": `{ default = { from_version = "1.0.0", location = "westeurope" } }`,
	}))})
	s.refuses("upgrades covers 501 clusters")
}
