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

func TestAnEditInAzureIsNamedAndPutBack(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, options := range map[string]fakearm.Options{"Azure echoes": {}, "Azure fills in defaults": {FillsInDefaults: true}} {
		parallel(t, name, func(t *testing.T) {
			s := installed(t, options, syncing(publicGit).with(args{
				"kustomizations": `{ all = {}, web = { path = "web/", depends_on = ["all"], substitute = { a = "b" }, substitute_from = [{ kind = "secret", name = "c" }] } }`,
			}))
			s.plansNothing()

			for _, edit := range [][2]string{
				{`"suspend":false`, `"suspend":true`}, {"example.com/a", "example.com/b"}, {`"branch":"main"`, `"tag":"hotfix"`},
				{`web/"`, `other"`}, {`{"a":"b"}`, `{"a":"c"}`}, {`"prune":false`, `"prune":true`}, {`"name":"all"`, `"name":"extra"`},
			} {
				require.NoError(t, s.azure.Rewrite(appsID("aks"), edit[0], edit[1]))
			}
			s.azure.PruneHistory()
			plan := s.plan()
			for _, named := range []string{
				`"continuous_reconciliation_enabled" = "differs in Azure"`, `"git.url" = "differs in Azure"`, `"git.reference_value" = "differs in Azure"`,
				`"kustomizations.web.path" = "differs in Azure"`, `"kustomizations.web.substitute" = "differs in Azure"`, `"kustomizations.web.garbage_collection_enabled"`,
				`"kustomizations.all" = "missing in Azure"`, `"kustomizations.extra" = "only in Azure"`,
			} {
				assert.Contains(t, plan.text, named)
			}
			assert.NotContains(t, plan.text, "hotfix")
			s.applyPlan()
			s.sends(`"branch":"main"`)
			s.plansNothing()
		})
	}
}

func TestAFailedConfigurationIsSentAgainUnderCreateBeforeDestroyAndAfterATarget(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.write("first.tf", createsFirst("apps"))
	withToken := func(token string) {
		s.call(calls{"apps": syncing(overHTTPS).with(fromVault("https_key", quote(s.azure.PutSecret(example.KeyVaultID, "git", token))))})
	}
	withToken(secretValue)
	s.apply()
	s.azure.TakeRequests()

	withToken(secretValue + "-2")
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/deployments/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.apply()
	s.sends(encoded(secretValue + "-2"))

	withToken(secretValue + "-3")
	s.apply("-target=module.apps.terraform_data.contents")
	s.apply()
	s.sends(encoded(secretValue + "-3"))

	s.azure.Remove(appsID("aks"))
	s.apply("-target=module.apps.azurerm_kubernetes_flux_configuration.this")
	assert.Contains(t, s.apply(), `"placeholder" = "not yet replaced"`)
	assert.Len(t, matching(s.azure.TakeWrites(), "/fluxConfigurations/"), 2)
	s.plansNothing()
}

func TestAdoptionComparesAndKeepsTheCredential(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{FillsInDefaults: true})
	require.NoError(t, s.azure.Put(appsID("aks"), `{"properties": {
		"namespace": "apps", "scope": "namespace", "sourceKind": "GitRepository", "configurationProtectedSettings": {"sshPrivateKey": ""},
		"gitRepository": {"url": "ssh://git@example.com/a", "repositoryRef": {"branch": "prod"}}, "kustomizations": {"all": {}, "databases": {"prune": true}}
	}}`))
	s.write("import.tf", importBlock("apps.azurerm_kubernetes_flux_configuration.this", appsID("aks")))
	call := syncing(fromGit(`url = "ssh://git@example.com/a"`))
	s.call(calls{"apps": call.with(adopting)})
	s.refuses(`differs from the call in: git.reference_value: "prod" in Azure kustomizations.databases: only in Azure Describe`)
	s.call(calls{"apps": call})
	assert.Contains(t, s.run("plan"), `"kustomizations.databases" = "only in Azure"`)

	call = syncing(fromGit(`url = "ssh://git@example.com/a", reference_value = "prod"`)).with(args{"kustomizations": "{ all = {}, databases = { garbage_collection_enabled = true } }"})
	s.call(calls{"apps": call.with(adopting)})
	assert.Contains(t, s.fails("plan"), "Azure holds a credential that the call lacks")
	s.call(calls{"apps": call})
	for range 2 {
		s.stops("Azure holds a credential that the call lacks")
	}
	s.call(calls{"apps": call.with(args{"checks": `{ ignore = ["unmanaged_setting"] }`})})
	s.apply()
	s.sends(`"branch":"prod"`)

	require.NoError(t, s.azure.Put(appsID("other"), `{"properties": {
		"namespace": "apps", "scope": "namespace", "suspend": false, "sourceKind": "OCIRepository", "kustomizations": {"all": {}}, "configurationProtectedSettings": {"tls": ""}
	}}`))
	s.write("import.tf", importBlock("other.azurerm_kubernetes_flux_configuration.this", appsID("other")))
	s.call(calls{"apps": call, "other": syncing(adopting).with(args{"cluster_id": quote(fakearm.ClusterID("other"))})})
	s.stops("Azure holds a credential that the call lacks")
}

// The state of an import or of 1.2.0 cannot be given the marks, as the README's limits say.
func TestNoKindOfPlanPrintsASensitiveValueOfAConfigurationThatItCreated(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	hidden := func(text string) string { return `sensitive("` + text + `${` + secretsFile + `.value}")` }
	call := syncing(fromGit("url = " + hidden("https://example.com/") + ", reference_value = " + hidden("") + ", https_user = " + hidden(""))).with(args{
		"kustomizations": "{ all = { path = " + hidden("./") + ", substitute = { KEY = " + hidden("") + " } } }", "location": `"westeurope"`,
	}).with(fromVault("https_key", "null"))
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"value": secretValue})
	s.azure.PutSecret(example.KeyVaultID, "git", "token")
	s.call(calls{"apps": call})
	s.apply()

	// Each of these fails the test if it prints the value.
	s.run("plan", "-refresh-only")
	s.apply()
	s.run("show")
	s.run("plan", "-destroy")
	require.NoError(t, s.azure.Rewrite(appsID("aks"), secretValue, secretValue+"-edited"))
	s.run("plan", "-refresh-only")
	assert.Equal(t, 5, strings.Count(s.run("plan"), "differs in Azure"))
	s.call(calls{"apps": call.with(adopting)})
	s.refuses("adopting is on")
	s.call(calls{"apps": call.with(args{"scope": `"cluster"`})})
	s.refuses(configurationDiffers)
	s.call(calls{"apps": call.with(publicGit).with(args{"key_vault_credentials": ""})})
	assert.Contains(t, s.fails("plan"), "Azure holds a credential that the call lacks")

	s.call(calls{"apps": call.with(publicGit).with(args{"key_vault_credentials": "", "kustomizations": "{ all = {} }", "checks": `{ ignore = ["unmanaged_setting"] }`})})
	s.apply()
	assert.NotContains(t, s.azure.DeploymentHistory(), example.Canary, "a value that left the call is in no tag")
	s.call(calls{})
	s.apply()
}
