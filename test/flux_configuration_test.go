package test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAConfigurationSendsEveryFieldAsARMNamesIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{"apps": syncing(args{
		"scope": `"Cluster"`, "namespace": `"flux-system"`, "wait_for_sync": `"2h45m"`, "sync_interval_in_seconds": "60",
		"oci": `{
			url = "oci://example.com/apps", semver = "1.x", workload_identity_enabled = true, layer_selector = { media_type = "a/b" }
			verification = { oidc_identities = [{ issuer = "^a$", subject = "[b]" }] }
		}`,
		"kustomizations": `{
			base = { path = "./base", garbage_collection_enabled = true, wait_enabled = false }
			web  = { depends_on = ["base"], recreating_enabled = true, substitute = { a = "[parameters('x')]" }, substitute_from = [{ kind = "secret", name = "b" }] }
		}`,
	})})
	plan := s.plan()
	assert.Contains(t, plan.text, `create = "2h45m30m"`, "Terraform waits half an hour longer than Azure")
	assert.NotContains(t, s.applyPlan(), "Warning:")
	writes := s.configurationWrites()
	require.Len(t, writes, 2)
	const intervals = `"syncIntervalInSeconds": 600, "retryIntervalInSeconds": 600, "timeoutInSeconds": 600`
	assert.JSONEq(t, `{
		"namespace": "flux-system", "scope": "cluster", "suspend": false, "waitForReconciliation": true, "reconciliationWaitDuration": "PT2H45M",
		"sourceKind": "OCIRepository", "gitRepository": null,
		"ociRepository": {
			"url": "oci://example.com/apps", "repositoryRef": {"tag": null, "semver": "1.x", "digest": null}, "useWorkloadIdentity": true, "insecure": false,
			"serviceAccountName": null, "localAuthRef": null, "syncIntervalInSeconds": 60, "timeoutInSeconds": 600, "layerSelector": {"mediaType": "a/b", "operation": "extract"},
			"verify": {"provider": "cosign", "verificationConfig": {}, "matchOidcIdentity": [{"issuer": "^a$", "subject": "[b]"}]}
		},
		"kustomizations": {
			"base": {"path": "./base", "dependsOn": [], "prune": true, "force": false, "wait": false, "postBuild": null, `+intervals+`},
			"web": {"path": null, "dependsOn": ["base"], "prune": false, "force": true, "wait": true, `+intervals+`,
				"postBuild": {"substitute": {"a": "[parameters('x')]"}, "substituteFrom": [{"kind": "Secret", "name": "b", "optional": false}]}}
		}
	}`, writes[1])
	s.plansNothing()

	s.destroy()
	s.sends("DELETE")
}

func TestAFailedSyncFailsTheApplyAndHoldsBackWhatDependsOnIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	both := func(first args) calls {
		return calls{"first": syncing(first), "second": syncing(args{"name": `"second"`, "depends_on": "[module.first]"})}
	}
	s.call(both(unreachable))
	assert.Contains(t, s.fails("apply", "-auto-approve"), "did not become compliant in time")
	s.sends("placeholder", "example.invalid")
	s.fails("apply", "-auto-approve")
	s.sends("example.invalid")
	s.call(both(nil))
	s.apply()
	s.sends(`"namespace":"apps"`, "placeholder", `"namespace":"second"`)

	// A change that Azure stores and fails, then one that it refuses, and the way back.
	s.call(both(unreachable))
	s.fails("apply", "-auto-approve")
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/fluxConfigurations/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.call(both(nil))
	s.apply()
	s.sends("example.invalid", "example.invalid", `"tag":"1.0.0"`)

	for _, noWait := range []args{{"wait_for_sync": `"0s"`}, {"continuous_reconciliation_enabled": "false"}} {
		s.call(both(unreachable.with(noWait)))
		s.apply()
		s.sends(`"waitForReconciliation":false`)
	}
}

func TestAConfigurationChangesInPlaceWithAShortPlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	with := func(tag, path, secret string) args {
		return syncing(tagged(tag)).with(args{"kustomizations": `{ all = { path = ` + path + `, substitute = { a = sensitive(` + secretsFile + `.` + secret + `) } } }`})
	}
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"old": secretValue, "new": secretValue + "-2"})
	s.call(calls{"apps": with(`"1.0.0"`, `"./a"`, "old")})
	s.apply()
	s.azure.TakeRequests()

	for _, c := range []struct {
		call        args
		shown, sent string
		lines       int
	}{
		{with(`"1.1.0"`, `"./a"`, "old"), `"1.0.0" -> "1.1.0"`, `"tag":"1.1.0"`, 33},
		{with(`"1.1.0"`, `"./a"`, "new"), "(sensitive value)", secretValue + "-2", 45},
		{with(afterApply("1.2.0"), afterApply("./b"), "new"), `"./a" -> (known after apply)`, `"path":"./b"`, 45},
	} {
		s.call(calls{"apps": c.call})
		changes := s.plannedChanges()
		assert.Contains(t, changes, c.shown)
		assert.LessOrEqual(t, strings.Count(changes, "\n"), c.lines, changes)
		s.applyPlan()
		s.sends(c.sent)
	}
}

func TestAConfigurationIsGuardedAndComesBackWhole(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, syncing(nil))
	for _, change := range []args{{"namespace": `"other"`}, {"name": afterApply("apps")}} {
		s.call(calls{"flux": syncing(change)})
		s.refuses(configurationDiffers)
	}

	s.call(calls{"flux": syncing(nil)})
	s.azure.Remove(appsID("aks"))
	s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Path: "/deployments/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.apply()
	s.sends("placeholder", `"tag":"1.0.0"`)

	// From azurerm 4.75 a failed deployment stays in the state, tainted.
	s.run("taint", s.deployments()[0])
	s.apply()
	s.sends(`"tag":"1.0.0"`)

	s.call(calls{"flux": syncing(guardOff.with(args{"scope": `"cluster"`}))})
	s.apply()
	s.sends("DELETE", "placeholder", `"tag":"1.0.0"`)
}

func TestASecretGoesFromKeyVaultToAzureAndNowhereElse(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	overSSH := fromGit(`url = "git@example.com:a/b.git", ssh_known_hosts = "` + knownHosts + `"`)
	for _, c := range []struct {
		source              args
		field, stored, sent string
		version             func(string) string
	}{
		{overHTTPS, "https_key", secretValue, `{"httpsKey":"` + encoded(secretValue) + `"}`, quote},
		{overHTTPS, "https_key", secretValue + "-2", `{"httpsKey":"` + encoded(secretValue+"-2") + `"}`, afterApply},
		{overSSH, "ssh_private_key", strings.TrimSpace(example.PrivateKey), `{"sshPrivateKey":"` + encoded(example.PrivateKey) + `"}`, quote},
		{overSSH, "ssh_private_key", example.PrivateKey, `{"sshPrivateKey":"` + encoded(example.PrivateKey) + `"}`, quote},
	} {
		version := s.azure.PutSecret(example.KeyVaultID, "git", c.stored)
		s.azure.PutSecret(example.KeyVaultID, "git", "a later version")
		s.call(calls{"apps": syncing(c.source).with(fromVault(c.field, c.version(version)))})
		plan := s.plan()
		assert.NotContains(t, s.applyPlan(), "Warning:")
		writes := s.configurationWrites()
		assert.Contains(t, writes[len(writes)-1], c.sent)
		s.holdsNoSecret(plan.Plan, c.stored, example.PrivateKey)
	}
}

func TestAConfigurationIsAdoptedFromTheFluxModuleWithoutItsSecret(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := installed(t, fakearm.Options{}, fluxWith("aks", "{ apps = "+pruning("")+" }", args{
		"credentials": `{ apps = { https_user = "git", https_key = ` + secretsFile + `.other } }`,
	}))
	old := decodeSecrets(s)["other"]
	require.Contains(t, s.read("terraform.tfstate"), encoded(old))

	version := quote(s.azure.PutSecret(example.KeyVaultID, "git", secretValue))
	adopted := syncing(overHTTPS).with(fromVault("https_key", version)).with(adopting).with(args{"kustomizations": "{ all = { garbage_collection_enabled = true } }"})
	s.call(calls{"flux": ready("flux", "aks", nil), "apps": adopted})
	s.write("forget.tf", s.documented(configurationPage, "From modules/flux", "hcl"))
	s.refuses("would be created or replaced, and adopting is on")

	s.write("import.tf", s.documented(configurationPage, "Adopt a configuration", "hcl")+"variable \"cluster_id\" { default = "+adopted["cluster_id"]+" }\n")
	s.call(calls{"flux": ready("flux", "aks", nil), "apps": adopted.with(args{"scope": `"cluster"`})})
	s.refuses(configurationDiffers)
	s.call(calls{"flux": ready("flux", "aks", nil), "apps": adopted})
	s.apply()
	s.sends(encoded(secretValue))
	s.holdsNoSecret(s.plan().Plan, old, secretValue)
	s.plansNothing()
}

func decodeSecrets(s *stack) (secrets map[string]string) {
	s.t.Helper()
	require.NoError(s.t, json.Unmarshal([]byte(s.read("secrets.json")), &secrets))
	return secrets
}

func TestAnOCIConfigurationIsAdoptedFromAzure(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	require.NoError(t, s.azure.Put(appsID("aks"),
		`{"properties": {"namespace": "apps", "scope": "namespace", "sourceKind": "OCIRepository", "ociRepository": {"url": "oci://example.com/apps"}, "kustomizations": {"all": {"wait": true}}}}`))
	s.write("import.tf", importBlock("apps.azurerm_kubernetes_flux_configuration.this", appsID("aks")))
	s.call(calls{"apps": syncing(adopting)})
	s.apply()
	s.sends(`"tag":"1.0.0"`)
	s.plansNothing()
}

func TestAConfigurationRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	token, key := fromVault("https_key", `"1"`), fromVault("ssh_private_key", `"1"`)
	app := fromApp(`app_id = 1, installation_id = 2, private_key = { name = "a" }`)
	all, messages := calls{}, []string{}
	for name, c := range map[string]struct {
		call args
		says string
	}{
		"none":      {args{"oci": "{ url = null }"}, `"none" needs exactly one source`},
		"two":       {args{"git": `{ url = "https://example.com/a" }`}, `"two" needs exactly one source`},
		"kind":      {fromGit(`url = "oci://example.com/a"`), "git.url is not a Git URL"},
		"oci":       {key, `"oci" cannot use key_vault_credentials`},
		"secret":    {overHTTPS.with(token).with(args{"local_auth_reference": `"a"`}), `"secret" cannot use key_vault_credentials`},
		"no-user":   {fromGit(`url = "https://example.com/a"`).with(token), `"no-user" has only one of git.https_user`},
		"key":       {fromGit(`url = "https://example.com/a"`).with(key), `git.url is http(s), so it will not use the SSH key`},
		"token":     {fromGit(`url = "ssh://git@example.com/a", https_user = "git"`).with(token), `git.url is an SSH URL`},
		"http":      {fromGit(`url = "http://example.com/a", https_user = "git"`).with(token), "git.url is plain http"},
		"ca":        {fromGit(`url = "https://example.com/a", https_ca_cert = "-----BEGIN CERTIFICATE-----\n"`).with(args{"local_auth_reference": `"a"`}), "git.https_ca_cert is not used beside"},
		"app-ssh":   {fromGit(`url = "ssh://git@example.com/a"`).with(app), "a GitHub App signs in over https only"},
		"app-azure": {fromGit(`url = "https://example.com/a", provider = "azure"`).with(app), "git.provider is not GitHub"},
		"app-local": {publicGit.with(app).with(args{"local_auth_reference": `"a"`}), `"app-local" cannot use key_vault_credentials`},
		"app-field": {publicGit.with(fromApp(`app_id = 1, installation_id = 2, url = "a", private_key = { name = "a", verison = "1" }`)), "github_app.private_key.verison is not read"},
		"verify":    {args{"oci": `{ url = "oci://example.com/a", verify = { provider = "cosign" } }`}, "oci.verify is not read."},
		"strict":    {tagged(`">=1"`), "Flux (configuration strict) on cluster aks: [unusable_value] oci.tag"},
		"field":     {args{"kustomizations": "{ all = { paths = [] } }"}, `[unknown_field] kustomizations["all"].paths is not read`},
	} {
		all[name], messages = syncing(c.call).with(args{"name": quote(name)}), append(messages, c.says)
	}
	s := newStack(t, fakearm.Options{})
	s.call(all)
	assert.Equal(t, len(all), strings.Count(s.refuses(messages...), "Error:"))
}
