package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// changesInPlace applies a saved plan, and returns the body of its one write to the vault, which must be a PUT of the instance.
func (s *stack) changesInPlace() string {
	s.t.Helper()
	s.applyPlan()
	writes := s.azure.TakeWrites()
	assert.Empty(s.t, deletes(writes))
	sent := matching(writes, "/backupInstances/")
	require.Len(s.t, sent, 1, summary(writes))
	s.plansNothing()
	return string(sent[0].Body)
}

func TestEveryFieldOfTheContentsChangesInPlaceAndNothingElseDoes(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	call := backupOf("aks", noSharedRoles.with(pin("1.0.0")))
	contents := func(fields string, more args) string {
		s.call(calls{"backup": call.with(more).with(args{"contents": "{ " + fields + " }"})})
		return s.plan().text
	}
	contents(`included_namespaces = ["scratch", "web"]`, nil)
	s.applyPlan()
	s.readsNoDeploymentOrGroup()
	id := output[backupOutputs](s, "backup").Instance
	for _, elsewhere := range [][2]string{
		{`"backupHookReferences":null`, `"backupHookReferences":[{"name":"freeze"}]`}, {`"includedVolumeTypes":null`, `"includedVolumeTypes":["AzureDisk"]`},
		{`"friendlyName"`, `"identityDetails":{"useSystemAssignedIdentity":true},"friendlyName"`},
		{`"properties"`, `"tags":{"team":"a"},"properties"`},
	} {
		require.NoError(t, s.azure.Rewrite(id, elsewhere[0], elsewhere[1]))
	}
	before := s.azure.Holdings()[strings.ToLower(id)]

	planned := contents(`included_namespaces = ["web", "orders"], volume_snapshots_enabled = false`, nil)
	assert.Contains(t, planned, unwrap(s.documented(backupPage, "Change what is backed up", "text")))
	assert.Contains(t, s.changesInPlace(), `"tags":{"team":"a"}`)

	planned = contents(`excluded_namespaces = ["web"], included_resource_types = ["secrets"], excluded_resource_types = ["jobs"], label_selectors = ["tier=prod"], cluster_scoped_resources_enabled = false`, guardOff)
	assert.Contains(t, planned, `"joins" = "all other namespaces, volumes" + "leaves" = "all other resource types, cluster-scoped objects, namespace web, objects without tier=prod, resource type jobs"`)
	sent := s.changesInPlace()
	for _, field := range []string{
		`"includedNamespaces":[]`, `"excludedNamespaces":["web"]`, `"includedResourceTypes":["secrets"]`, `"excludedResourceTypes":["jobs"]`,
		`"labelSelectors":["tier=prod"]`, `"includeClusterScopeResources":false`, `"snapshotVolumes":true`,
	} {
		assert.Contains(t, sent, field)
	}

	contents(`excluded_namespaces = ["web"], included_resource_types = ["secrets"], excluded_resource_types = ["jobs"], label_selectors = ["tier=Prod"], cluster_scoped_resources_enabled = false`, nil)
	assert.Contains(t, s.changesInPlace(), "tier=Prod")

	contents(`included_namespaces = ["scratch", "web"]`, pin("1.1.0"))
	s.applyPlan()
	assertOrder(t, s.azure.TakeWrites(), "/extensions/", "/backupInstances/")
	assert.JSONEq(t, before, s.azure.Holdings()[strings.ToLower(id)], "the hooks, the identity, the policy and the snapshot group are as they were")

	require.NoError(t, s.azure.Rewrite(id, `"scratch"`, `"other"`))
	s.call(calls{"backup": call.with(pin("1.1.0")).with(adopting).with(args{"contents": `{ included_namespaces = ["scratch", "web"] }`})})
	s.refuses("adopting is on", `included_namespaces: Azure has "other, web", the call has "scratch, web"`)
	assert.Contains(t, contents(`included_namespaces = ["web", "scratch"]`, pin("1.1.0")), `"leaves" = "namespace other"`)
	s.changesInPlace()

	s.setSecrets(map[string]string{"name": secretValue})
	s.call(calls{"backup": call.with(pin("1.1.0")).with(adopting).with(args{"contents": `{ included_namespaces = [sensitive(` + secretsFile + `.name)] }`})})
	s.refuses("adopting is on", "included_namespaces: (sensitive)")
	assert.Contains(t, contents(`included_namespaces = [sensitive(`+secretsFile+`.name)]`, pin("1.1.0")), `"changes" = "included_namespaces"`)
	s.changesInPlace()
	assert.NotContains(t, s.azure.DeploymentHistory(), example.Canary)
}

func TestAStoppedInstanceIsNeverResumed(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := backupOf("aks", noSharedRoles.with(args{"checks": `{ ignore = ["not_protected"] }`}))
	s := installed(t, protectedAtOnce, call)
	id := output[backupOutputs](s, "flux").Instance
	s.call(calls{"flux": call.with(args{"contents": `{ included_namespaces = [` + afterApply("web") + `] }`})})
	s.refuses("or existing_policy is unknown until apply")

	s.call(calls{"flux": call.with(args{"contents": `{ included_namespaces = ["web"] }`})})
	s.plan()
	require.NoError(t, s.azure.Rewrite(id, "ProtectionConfigured", "ProtectionStopped"))
	const stopped = "The backup instance is not running"
	assert.Contains(t, s.fails("apply", "saved.tfplan"), stopped, "the template checks too")
	assert.Contains(t, s.fails("plan"), stopped)
	assert.Empty(t, matching(s.azure.TakeWrites(), "/backupInstances/"))

	s.call(calls{"flux": call})
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
}

func TestAFailedUpgradeHoldsBackAChangeOfTheContents(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := backupOf("aks", noSharedRoles)
	s := installed(t, protectedAtOnce, call)
	s.call(calls{"flux": call.with(pin("1.0.0")).with(args{"contents": `{ excluded_namespaces = ["a"] }`})})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/extensions/", Failure: "Helm upgrade failed"})
	s.fails("apply", "-auto-approve")
	assert.Empty(t, matching(s.azure.TakeWrites(), "/backupInstances/"))
	s.plan()
	assert.Contains(t, s.changesInPlace(), `"excludedNamespaces":["a"]`)
}
