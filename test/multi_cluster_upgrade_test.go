package test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAFailedUpgradeStandsUntilItsClusterIsRepaired(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, others := range map[string]int{"a small call": 0, "a large call": 50} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, fakearm.Options{})
			s.setSecrets(map[string]string{secretKey: secretValue})
			elsewhere := strings.Replace(fakearm.ClusterID("far"), fakearm.SubscriptionID, fakearm.TenantID, 1)
			const canary = `ring = "canary"`
			clusters := map[string]string{"a": canary + ", cluster_id = " + quote(elsewhere), "b": canary, "c": canary, "loose": "", "leaves": ""}
			for i := range others {
				clusters[fmt.Sprint("other", i)] = `ring = "still"`
			}
			pins := func(canary, loose string) {
				s.call(calls{"flux": multiCluster(clusters, pin(loose).with(args{
					"rings": `{ still = {}, canary = ` + pin(canary)["release"] + ` }`, "cluster_protected_settings": `{ c = ` + secretsFile + ` }`, "checks": `{ ignore = ["unknown_key"] }`,
				}))})
			}
			failB := func() {
				s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/b/", Failure: "Helm upgrade failed"})
				assert.Contains(t, s.fails("apply", "-auto-approve"), "Helm upgrade failed")
			}
			pins("1.0.0", "1.0.0")
			assert.Equal(t, others == 0, strings.Contains(s.apply(), `terraform_data.upgrade["b"]`), "a large call has no such records until it upgrades")
			s.azure.TakeRequests()

			pins("1.1.0", "1.0.0")
			failB()
			assert.ElementsMatch(t, []string{"PUT far", "PUT b", "PUT c"}, s.sent())
			assert.Equal(t, map[string]string{secretKey: secretValue}, s.azure.Extension(fluxOn("c")).Properties.Protected)

			// The next ring starts, while one cluster joins and one leaves.
			clusters["joins"] = canary
			delete(clusters, "leaves")
			pins("1.1.0", "1.1.0")
			failB()
			assert.ElementsMatch(t, []string{"PUT b", "PUT loose", "PUT joins", "DELETE leaves"}, s.sent())

			pins("1.0.0", "1.1.0")
			s.apply()
			assert.ElementsMatch(t, []string{"PUT far", "PUT b", "PUT c", "PUT joins"}, s.sent(), "a revert repairs the cluster that failed too")
			s.holds("Succeeded 1.0.0", fluxOn("b"))
			assert.Equal(t, []string{"a", "b", "c", "joins"}, output[multiClusterOutputs](s, "flux").ByVersion["1.0.0"])
			s.plansNothing()

			if others > 0 {
				s.apply("-replace=module.flux.terraform_data.tracked")
				writes := s.azure.TakeWrites()
				assert.Len(t, writes, 5)
				assert.Len(t, matching(writes, "/deployments/"), 5, "only the deployments' entries are dropped")
				s.plansNothing()
			}
		})
	}
}

func TestEachChangeOfARingIsOneEdit(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := func(second, preview string) args {
		return multiCluster(map[string]string{"one": `ring = "preview"`, "two": second}, args{
			"rings": "{ preview = " + preview + " }", "upgrades": `{ default = { location = "westeurope" } }`,
		})
	}
	const onPreview = `{ release_train = "Preview" }`
	s := installed(t, fakearm.Options{}, call("", "{}"))
	for _, step := range []struct {
		name string
		call args
		held string // by one and by two
	}{
		{"change a ring's train", call("", onPreview), "Preview, Stable"},
		{"move a cluster to a ring on another train", call(`ring = "preview"`, onPreview), "Preview, Preview"},
		{"pin a ring that follows Preview", call(`ring = "preview"`, `{ extension_version = "1.0.0" }`), "Preview1.0.0, Preview1.0.0"},
	} {
		s.call(calls{"flux": step.call})
		s.apply()
		one, two := s.azure.Extension(fluxOn("one")).Properties, s.azure.Extension(fluxOn("two")).Properties
		assert.Equal(t, step.held, one.Train+one.Version+", "+two.Train+two.Version, step.name)
		assert.Empty(t, deletes(s.azure.TakeWrites()), step.name)
	}
	assert.Equal(t, 2, strings.Count(s.azure.DeploymentHistory(), "westeurope"), "one entry's location serves the call")
	s.plansNothing()
}

func TestACallWarnsBeforeItKeepsMoreDeploymentsThanAzure(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	clusters := map[string]string{"a": "", "b": ""}
	s := installed(t, fakearm.Options{}, multiCluster(clusters, nil))
	s.mutate(multiClusterModule+"/upgrade.tf", "<= 500", "<= 1")
	s.call(calls{"flux": multiCluster(clusters, pin("1.0.0"))})
	assert.Contains(t, s.run("plan"), "This call keeps 2 deployments")
}
