package test

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// providersOf lists the resource providers that writes need, besides the two that every subscription has.
func providersOf(writes []fakearm.Request) (providers []string) {
	for _, write := range writes {
		if at := strings.LastIndex(write.Path, "/providers/"); at >= 0 {
			providers = append(providers, strings.Split(write.Path[at:], "/")[2])
		}
	}
	return slices.DeleteFunc(providers, func(name string) bool { return name == "Microsoft.Resources" || name == "Microsoft.Authorization" })
}

func registeredBy(t *testing.T, example string) (providers []string) {
	t.Helper()
	listed, diagnostics := blocks(parse(t, "examples/"+example+"/providers.tf"), "provider")[0].Body.Attributes["resource_providers_to_register"].Expr.Value(nil)
	require.Empty(t, diagnostics)
	for _, provider := range listed.AsValueSlice() {
		providers = append(providers, provider.AsString())
	}
	return providers
}

func TestEveryExampleRegistersWhatItUsesAppliesCleanlyAndDestroys(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	names, err := workspace.Examples()
	require.NoError(t, err)
	for _, name := range names {
		parallel(t, name, func(t *testing.T) {
			s := newExample(t, name, fakearm.Options{})
			given := s.azure.IDs()
			created, deleted := s.roundTrip()
			assert.Subset(t, registeredBy(t, name), providersOf(created))
			assert.NotEmpty(t, deleted)
			for _, id := range s.azure.IDs() {
				if strings.Contains(id, "/managedclusters/") {
					assert.Contains(t, given, id, "the destroy left this behind")
				}
			}
		})
	}
}

func TestKeyVaultSecretsReachDaprAndRotate(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "protected-settings", fakearm.Options{})
	assert.NotContains(t, s.apply(), "Warning:")
	s.azure.TakeRequests()

	s.azure.PutSecret(example.KeyVaultID, "dapr-issuer-key", example.PrivateKey+"rotated")
	s.apply()
	update := only(t, s.azure.TakeWrites(), "/extensions/")
	assert.Equal(t, http.MethodPatch, update.Method)
	assert.Equal(t, map[string]string{
		"dapr_sentry.tls.root.certPEM":   example.Certificate,
		"dapr_sentry.tls.issuer.certPEM": example.Certificate,
		"dapr_sentry.tls.issuer.keyPEM":  example.PrivateKey + "rotated",
	}, body[fakearm.Extension](t, update).Properties.Protected)
}

func TestDependsOnKeepsInstallsOnOneClusterApart(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "several-extensions", fakearm.Options{OneInstallPerCluster: true, InstallTime: 3 * time.Second})
	s.apply()
	assertOrder(t, s.azure.TakeWrites(), "/extensions/flux", "/extensions/dapr", "/extensions/appconfiguration")

	s = newStack(t, fakearm.Options{OneInstallPerCluster: true, InstallTime: 3 * time.Second})
	s.call(calls{"flux": {}, "dapr": ready("dapr", "flux", nil)})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "EtagMismatch", "without depends_on they overlap")
}

func TestTheCompleteExampleBuildsAHardenedClusterInOrder(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "complete", fakearm.Options{})
	s.apply()
	created := s.azure.TakeWrites()
	assertOrder(t, created, "/agentPools/user", "/extensions/flux", "/deploymentSafeguards/")
	assert.Contains(t, string(only(t, created, "/deploymentSafeguards/").Body), `"excludedNamespaces":["flux-system"]`)

	cluster := string(matching(created, "/managedClusters/")[0].Body)
	for _, part := range []string{`"disableLocalAccounts":true`, `"enableAzureRBAC":true`, `"workloadIdentity":{"enabled":true}`, `"azurepolicy":{`, "CriticalAddonsOnly=true:NoSchedule"} {
		assert.Contains(t, cluster, part)
	}
}

func TestTheHealthAlertRunsTheDocumentedQueryAsAReader(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "health-alert", fakearm.Options{})
	s.apply()
	created := s.azure.TakeWrites()
	assertOrder(t, created, "/roleAssignments/", "/scheduledQueryRules/")
	scopes := map[string]string{}
	for _, g := range grants(t, created) {
		scopes[g.role] = path.Base(path.Dir(g.scope))
	}
	assert.Equal(t, map[string]string{fakearm.RoleDefinitionID("Reader"): "subscriptions", fakearm.RoleDefinitionID("Log Analytics Reader"): "workspaces"}, scopes)

	type criterion struct{ Query, MetricMeasureColumn string }
	sent := body[properties[struct{ Criteria struct{ AllOf []criterion } }]](t, only(t, created, "/scheduledQueryRules/")).Properties
	assert.Equal(t, []criterion{{`arg("").` + read(t, "examples/health-alert/health.kql") + "| where unhealthy == 1", "unhealthy"}}, sent.Criteria.AllOf)
}

func TestTheExamplesUpgradeAsTheirReadmesSay(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, title := range map[string]string{"pinned-version": "A pinned version", "multi-cluster": "One extension on many clusters"} {
		parallel(t, name, func(t *testing.T) {
			s := newExample(t, name, fakearm.Options{})
			s.apply()
			s.azure.TakeRequests()
			s.write("upgrade.auto.tfvars", s.documented("examples/"+name+"/README.md", title, "hcl"))
			s.apply()
			writes := s.azure.TakeWrites()
			assert.Len(t, writes, 2, "%v", summary(writes))
			assert.Equal(t, "1.25.0", body[fakearm.Extension](t, only(t, writes, "/extensions/")).Properties.Version)
			s.plansNothing()
		})
	}
}
