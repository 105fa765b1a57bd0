package test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestMultiClusterInstallsInParallelAndAChangeTouchesOneCluster(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{InstallTime: 2 * time.Second})
	s.setSecrets(map[string]string{secretKey: secretValue})
	elsewhere := strings.Replace(fakearm.ClusterID("far"), fakearm.SubscriptionID, fakearm.TenantID, 1)
	clusters := map[string]string{
		"canary":  `ring = "canary", configuration_settings = { level = "debug" }`,
		"far":     "cluster_id = " + quote(strings.ToLower(elsewhere)) + `, configuration_settings = { hidden = sensitive(values(` + secretsFile + `)[0]) }`,
		"later":   `cluster_id = "` + fakearm.ClusterID("later") + "${" + unknown + `}", configuration_settings = { id = terraform_data.later.id }`,
		"removed": "",
	}
	shared := args{
		"extension_type":                   `"contoso.app"`,
		"release":                          `{ extension_version = "1.0.0" }`,
		"rings":                            `{ canary = { release_train = "Preview" } }`,
		"configuration_settings":           `{ level = "info", shared = true }`,
		"configuration_protected_settings": `{ common = "a" }`,
		"cluster_protected_settings":       `{ canary = ` + secretsFile + `, later = { own = terraform_data.later.id } }`,
	}
	s.call(calls{"flux": multiCluster(clusters, shared)})
	plan := s.plan()
	assert.NotContains(t, plan.text, "Warning:")
	assert.Equal(t, []finding{}, plannedOutput[multiClusterOutputs](t, plan, "flux").Findings)
	assert.NotRegexp(t, `extension.this\S+ Creation complete.*extension.this\S+ Creating`, s.applyPlan(), "one install waited for another")

	canary := s.azure.Extension(fluxOn("canary")).Properties
	assert.Equal(t, "Preview", canary.Train)
	assert.Equal(t, map[string]string{"level": "debug", "shared": "true"}, canary.Settings)
	assert.Equal(t, map[string]string{"common": "a", secretKey: secretValue}, canary.Protected)
	assert.Equal(t, map[string]string{"common": "a"}, s.azure.Extension(fakearm.ExtensionID(elsewhere, "flux")).Properties.Protected)

	outputs := output[multiClusterOutputs](s, "flux")
	assert.Equal(t, map[string][]string{"1.0.0": {"far", "later", "removed"}, fakearm.LatestVersion: {"canary"}}, outputs.ByVersion)
	assert.Equal(t, map[string]string{
		"id": fluxOn("canary"), "current_version": fakearm.LatestVersion, "principal_id": canary.Identity.PrincipalID, "namespace": "kube-system",
	}, outputs.Extensions["canary"])
	s.azure.TakeRequests()

	delete(clusters, "removed")
	clusters["swapped"] = `ring = "canary"`
	clusters["canary"] = `ring = "canary", configuration_settings = { level = "trace" }`
	shared = shared.with(args{"extension_type": `"Contoso.App"`, "rings": `{ canary = { release_train = "preview" } }`})
	s.call(calls{"flux": multiCluster(clusters, shared)})
	s.apply()
	assert.ElementsMatch(t, []string{"DELETE removed", "PUT swapped", "PATCH canary"}, touched(s.azure.TakeWrites()))

	clusters["added"] = `cluster_id = "` + fakearm.ClusterID("added") + `${substr(terraform_data.new.id, 0, 0)}"`
	s.write("new.tf", `resource "terraform_data" "new" {}`)
	s.call(calls{"flux": multiCluster(clusters, shared)})
	s.apply()
	assert.Equal(t, []string{"PUT added"}, touched(s.azure.TakeWrites()))
	s.plansNothing()
}

func TestMultiClusterRefusesWhatSpansItsInputs(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	one := map[string]string{"one": ""}
	s.write("keys.json", `{"`+secretKey+`": {"a": "b"}}`)
	s.call(calls{
		"ring":     multiCluster(map[string]string{"one": `ring = "canry"`}, args{"rings": `{ canary = {} }`}),
		"approval": multiCluster(one, args{"reinstall_approved_rings": `["prod"]`}),
		"upgrade":  multiCluster(one, args{"upgrades": `{ lab = { location = "a" } }`}),
		"secrets":  multiCluster(one, args{"cluster_protected_settings": `jsondecode(file("keys.json"))`}),
		"finding": multiCluster(
			map[string]string{"one": "", "two": `configuration_settings = { "workloadIdentity.enable" = true }`},
			args{"checks": `{ level = "error" }`},
		),
	})
	refusal := s.fails("apply", "-auto-approve")
	for _, words := range []string{"No such ring: canry.", "No such ring: prod.", "No such ring: lab.", "secrets for no cluster", `Extension flux on cluster one, two:`, "[missing_key]", "Add it to the settings of two."} {
		assert.Contains(t, refusal, words)
	}
	assert.Empty(t, s.azure.TakeWrites())
}

func TestRootCallsMoveIntoMultiClusterOneAtATime(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	preview := args{"release": `{ release_train = "Preview" }`}
	s.call(calls{
		"flux":      multiCluster(map[string]string{"west": ""}, preview),
		"flux_east": preview.with(args{"name": `"flux"`, "cluster_id": quote(fakearm.ClusterID("east")), "extension_type": `"Microsoft.Flux"`}),
	})
	s.apply()
	s.azure.TakeRequests()

	s.write("moved.tf", s.documented(multiClusterModule+"/README.md", "Move from root calls", "hcl"))
	s.call(calls{"flux": multiCluster(map[string]string{"west": "", "east": ""}, preview)})
	s.apply()
	assert.Empty(t, s.azure.TakeWrites())
	assert.Equal(t, fluxOn("east"), output[multiClusterOutputs](s, "flux").Extensions["east"]["id"])
}

func TestMultiClusterReportsWhatAzureHoldsDifferently(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	clusters := map[string]string{"one": "", "two": ""}
	s.call(calls{"flux": multiCluster(clusters, nil)})
	s.apply()

	s.azure.Remove(fluxOn("one"))
	s.apply()
	assert.Equal(t, "Succeeded", s.azure.Extension(fluxOn("one")).Properties.State, "the guard lets a deleted extension return")

	s.azure.Edit(fluxOn("two"), func(p *fakearm.Properties) { p.Settings = map[string]string{"kept": "a"} })
	assert.Contains(t, s.fails("apply", "-auto-approve"), "they still take effect: kept on two.")
}

func TestDependsOnOrdersTwoMultiClusterCalls(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{OneInstallPerCluster: true, InstallTime: 2 * time.Second})
	clusters := map[string]string{"one": "", "two": ""}
	s.call(calls{
		"flux": multiCluster(clusters, nil),
		"dapr": multiCluster(clusters, args{"name": `"dapr"`, "extension_type": `"microsoft.dapr"`, "depends_on": "[module.flux]"}),
	})
	created, deleted := s.roundTrip()
	assertOrder(t, created, "/extensions/flux", "/extensions/dapr")
	assertOrder(t, deleted, "/extensions/dapr", "/extensions/flux")
}
