package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAnUpgradeReadsInThirtyLines(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for cluster, call := range map[string]args{"flux": nil, "one": multiCluster(map[string]string{"one": ""}, nil)} {
		parallel(t, cluster, func(t *testing.T) {
			s := installed(t, fakearm.Options{}, call.with(pin("1.0.0")))
			for _, step := range []struct {
				release args
				says    string
			}{{pin("1.1.0"), "1.0.0-to-1.1.0"}, {pin("1.2.0"), "1.1.0-to-1.2.0"}, {train("Preview"), "1.2.0-to-Preview"}} {
				s.call(calls{"flux": call.with(step.release)})
				changes := s.plannedChanges()
				assert.LessOrEqual(t, strings.Count(changes, "\n"), 30, changes)
				assert.Contains(t, changes, `"`+cluster+"-"+step.says)
				s.applyPlan()
			}
		})
	}
}

func TestAnUpgradeSaysWhatItNeedsAtPlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	elsewhere := quote(strings.Replace(fakearm.ClusterID("far"), fakearm.SubscriptionID, fakearm.TenantID, 1))
	with := func(release, unknown args) calls {
		all := both(unknown)
		all["far"] = release.with(args{"cluster_id": elsewhere})
		all["far_many"] = multiCluster(map[string]string{"far": "cluster_id = " + elsewhere}, release.with(args{"name": `"dapr"`, "extension_type": `"microsoft.dapr"`}))
		return all
	}
	s.call(with(pin("1.0.0"), args{"release": "{ extension_version = " + afterApply("1.0.0") + " }"}))
	s.apply()

	s.write("next.tf", `resource "terraform_data" "next" {}`)
	s.call(with(pin("1.1.0"), args{"release": `{ extension_version = "1.1.0${substr(terraform_data.next.id, 0, 0)}" }`}))
	refusal := s.refuses("release is unknown until apply", "The release of one is unknown until apply")
	assert.Equal(t, 2, strings.Count(refusal, "The deployment needs a location"), refusal)
	assert.Equal(t, 4, strings.Count(refusal, "Error:"), refusal)
}

func TestASensitiveReleaseIsUpgradedUnseen(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	hidden := func(version string) calls {
		s.setSecrets(map[string]string{"version": version})
		return both(args{"release": "{ extension_version = sensitive(" + secretsFile + ".version) }"})
	}
	s.call(hidden("1.0.0"))
	s.write("main_override.tf", sensitiveOutputs("root", "many"))
	s.apply()
	s.call(hidden("1.1.0-" + example.Canary))
	s.apply()
	s.holds("Succeeded 1.1.0-"+example.Canary, bothIDs...)
}

// A limit that docs/limits.md lists.
func TestWithoutARefreshEachApplyRepeatsTheLastDeployment(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	s.call(calls{"flux": pin("1.0.0"), "backup": backupOf("aks", nil)})
	s.apply()
	s.call(calls{"flux": pin("1.1.0"), "backup": backupOf("aks", keptFor("30"))})
	s.apply()
	s.azure.TakeRequests()

	s.apply("-refresh=false")
	writes := s.azure.TakeWrites()
	assert.Equal(t, []string{"PUT extensions/flux"}, summary(matching(writes, "/extensions/")))
	assert.Equal(t, http.MethodPut, only(t, writes, "/backupPolicies/").Method)
	s.apply()
	assert.Empty(t, s.azure.TakeWrites(), "a refresh ends it")
}
