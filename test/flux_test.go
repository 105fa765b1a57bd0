package test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

type fluxConfiguration struct {
	Namespace      string                     `json:"namespace"`
	Scope          string                     `json:"scope"`
	Git            map[string]json.RawMessage `json:"gitRepository"`
	Blob           map[string]json.RawMessage `json:"azureBlob"`
	Protected      map[string]string          `json:"configurationProtectedSettings"`
	Kustomizations map[string]struct {
		DependsOn []string `json:"dependsOn"`
		Prune     bool     `json:"prune"`
	} `json:"kustomizations"`
}

func TestTheFluxExampleSyncsARepositoryWithAWorkloadIdentity(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	created, deleted := newExample(t, "flux", fakearm.Options{}).roundTrip()
	assertOrder(t, created, "/extensions/", "/fluxConfigurations/")
	assertOrder(t, created, "/roleAssignments/", "/fluxConfigurations/")
	assertOrder(t, deleted, "/fluxConfigurations/", "/extensions/")

	assert.Equal(t, map[string]string{
		"source-controller.enabled": "true", "kustomize-controller.enabled": "true", "helm-controller.enabled": "true", "notification-controller.enabled": "true",
		"image-automation-controller.enabled": "false", "image-reflector-controller.enabled": "false",
		"multiTenancy.enforce": "true", "helm-controller.detectDrift": "true",
		"workloadIdentity.enable": "true", "workloadIdentity.azureClientId": example.IdentityClient, "workloadIdentity.azureTenantId": fakearm.TenantID,
	}, body[fakearm.Extension](t, only(t, created, "/extensions/")).Properties.Settings)

	var subjects []string
	for _, request := range matching(created, example.IdentityID+"/federatedIdentityCredentials/") {
		sent := body[properties[struct{ Issuer, Subject string }]](t, request).Properties
		assert.Equal(t, example.Issuer, sent.Issuer)
		subjects = append(subjects, strings.TrimPrefix(sent.Subject, "system:serviceaccount:flux-system:"))
	}
	assert.ElementsMatch(t, []string{"source-controller", "kustomize-controller", "helm-controller", "notification-controller"}, subjects)
	assert.Equal(t, []grant{{example.IdentityPrincipal, fakearm.RoleDefinitionID("AcrPull"), example.RegistryID}}, grants(t, created))

	sent := body[properties[fluxConfiguration]](t, only(t, created, "/fluxConfigurations/")).Properties
	assert.Equal(t, "platform", sent.Namespace)
	assert.Equal(t, "cluster", sent.Scope)
	assert.Equal(t, map[string]string{"httpsKey": encoded(example.Canary)}, sent.Protected)
	assert.Equal(t, []string{"infrastructure"}, sent.Kustomizations["apps"].DependsOn)
	assert.True(t, sent.Kustomizations["apps"].Prune)
	assert.False(t, sent.Kustomizations["infrastructure"].Prune)
}

func TestFluxTakesEverySourceAndReinstallsAroundItsConfigurations(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"key": example.PrivateKey, "value": secretValue})
	call := ready("flux", "aks", args{
		"prevent_replacement": "false",
		"configurations": `{
			ssh    = { git = { url = "ssh://git@example.com/a", ssh_known_hosts = "` + knownHosts + `" }, kustomizations = { all = { substitute = { a = "b" } } } }
			public = { git = { url = "https://example.com/a", reference_type = "Tag", reference_value = "v1" }, kustomizations = { all = {} } }
			bucket = { bucket = { url = "https://s3.example.com", name = "apps" }, kustomizations = { all = {} } }
			blob   = { blob = { container_url = "https://stexample.blob.core.windows.net/apps" }, kustomizations = { all = {} } }
		}`,
		"credentials": `{
			ssh    = { ssh_private_key = ` + secretsFile + `.key }
			bucket = { bucket_access_key = "id", bucket_secret_key = ` + secretsFile + `.value }
			blob   = { blob_sas_token = ` + secretsFile + `.value }
		}`,
	})
	s.call(calls{"flux": call})
	s.refuses(`[blob_credential] credentials["blob"].blob_sas_token is left out`, "blob.managed_identity_client_id")

	call = call.with(args{"checks": `{ ignore = ["blob_credential"] }`})
	s.call(calls{"flux": call})
	s.apply()
	created := s.azure.TakeWrites()
	sent := func(name string) fluxConfiguration {
		return body[properties[fluxConfiguration]](t, only(t, created, "/fluxConfigurations/"+name)).Properties
	}
	assert.Equal(t, map[string]string{"sshPrivateKey": encoded(example.PrivateKey)}, sent("ssh").Protected)
	assert.JSONEq(t, quote(encoded(knownHosts)), string(sent("ssh").Git["sshKnownHosts"]))
	assert.JSONEq(t, `{"tag": "v1"}`, string(sent("public").Git["repositoryRef"]))
	assert.Equal(t, map[string]string{"bucketSecretKey": encoded(secretValue)}, sent("bucket").Protected)
	assert.JSONEq(t, quote(secretValue), string(sent("blob").Blob["sasToken"]))
	s.plansNothing()

	s.call(calls{"flux": call.with(args{"name": `"renamed"`})})
	s.apply()
	reinstalled := s.azure.TakeWrites()
	assertOrder(t, reinstalled[:5], "/fluxConfigurations/", "/extensions/")
	assertOrder(t, reinstalled[5:], "/extensions/", "/fluxConfigurations/")
}

func TestFluxRefusesCredentialsThatFitNothing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	git := `{ apps = { git = { url = "https://example.com/a" }, kustomizations = { all = {} } } }`
	s.call(calls{
		"misnamed":   ready("flux", "a", args{"configurations": git, "credentials": `{ app = { https_user = "a", https_key = "b" } }`}),
		"wrong_kind": ready("flux", "b", args{"configurations": git, "credentials": `{ apps = { bucket_access_key = "a", bucket_secret_key = "b" } }`}),
		"none":       ready("flux", "c", args{"configurations": `{ apps = { bucket = { url = "https://example.com", name = "a" }, kustomizations = { all = {} } } }`}),
		"no_user":    ready("flux", "d", args{"configurations": git, "credentials": `{ apps = { https_key = "b" } }`}),
		"no_source":  ready("flux", "e", args{"configurations": `{ apps = { git = { url = null }, kustomizations = { all = {} } } }`}),
		"two":        fluxWith("f", "{ both = "+pruning(`bucket = { url = "https://example.com", name = "a" }`)+" }", nil),
	})
	refusal := s.fails("plan")
	assert.Equal(t, 6, strings.Count(refusal, "Error:"), refusal)
	for _, message := range []string{"incomplete or of two kinds", `"apps" needs exactly one source`, `"both" needs exactly one source`, "the kubelet's client ID"} {
		assert.Contains(t, refusal, message)
	}
	assert.Equal(t, 2, strings.Count(refusal, "credentials has an entry that matches no configuration"), refusal)
	assert.Contains(t, refusal, `Configuration "apps" needs exactly one way to sign in`)
}

func TestAKustomizationsNameIsRefusedByNameOnlyWhereItCannotWork(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	fits, tooLong := strings.Repeat("a", 58), strings.Repeat("b", 59)
	s.call(calls{
		"flux": fluxWith("aks", `{ apps = { git = { url = "https://example.com/a" }, kustomizations = { `+fits+` = {} } } }`, nil),
		"long": syncing(args{"kustomizations": "{ " + tooLong + " = {} }"}),
	})
	s.refuses("or use modules/flux-configuration: "+fits, "apps/"+tooLong)

	s.call(calls{"apps": syncing(args{"kustomizations": "{ " + fits + " = {} }", "sync_interval_in_seconds": "40000000"})})
	s.apply()
	s.sends("placeholder", fits)
	s.plansNothing()
}

func TestFluxEndsAnSSHKeyWithALineBreakAndFederatesTheChosenControllers(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"key": strings.TrimSpace(example.PrivateKey)})
	s.call(calls{"flux": fluxWith("flux", `{ apps = { git = { url = "git@example.com:a/b.git" }, local_auth_reference = null, kustomizations = { all = { substitute_from = [{ kind = "Secret", name = terraform_data.secret.output }] } } } }`, args{
		"credentials":       `{ apps = { ssh_private_key = ` + secretsFile + `.key } }`,
		"controllers":       `{ helm_enabled = sensitive(false) }`,
		"workload_identity": identityWith(`federated_controllers = ["Source", "kustomize-controller", "helm"]`),
	})})
	s.write("secret.tf", "resource \"terraform_data\" \"secret\" {\n  input = \"vars\"\n  depends_on = [module.flux.id]\n}\n")
	applied := s.apply()
	assert.NotContains(t, applied, "Warning:")
	assert.Regexp(t, `extension.this: Creation complete.*terraform_data.secret: Creating.*flux_configuration\S+ Creating`, applied, "a Secret fits between the two")

	created := s.azure.TakeWrites()
	assert.Equal(t, encoded(example.PrivateKey), body[properties[fluxConfiguration]](t, only(t, created, "/fluxConfigurations/")).Properties.Protected["sshPrivateKey"])
	assert.Len(t, matching(created, "/federatedIdentityCredentials/"), 2)
}
