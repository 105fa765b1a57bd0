package test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const (
	policyKey   = `configs.rbac.policy\.csv`
	adminKey    = `configs.cm.admin\.enabled`
	emptyPolicy = "# Whoever is not named here may do nothing."
)

type argoOutputs struct {
	Application map[string]string `json:"sso_application"`
}

func TestArgoCDSignsInAndPullsWithNoSecret(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, fakearm.Options{})
	call := ready("argocd", "aks", args{
		"high_availability_enabled": "false", "workload_identity": identityWith(`registry_ids = { main = ` + quote(example.RegistryID) + ` }`),
		"sso": fmt.Sprintf(`{ url = "https://argocd.example.com", client_id = %q, tenant_id = %q, admin_group_ids = [%q] }`, example.SSOClient, fakearm.TenantID, example.AdminGroup),
	})
	s.call(calls{"flux": call})
	s.apply()
	created := s.azure.TakeWrites()
	sent := body[fakearm.Extension](t, only(t, created, "/extensions/")).Properties
	assert.Empty(t, sent.Protected)
	assert.Subset(t, sent.Settings, map[string]string{
		"azure.workloadIdentity.enabled": "true", "azure.workloadIdentity.clientId": example.IdentityClient, "azure.workloadIdentity.entraSSOClientId": example.SSOClient,
		"configs.cm.url": "https://argocd.example.com", adminKey: "false", policyKey: emptyPolicy + "\ng, " + example.AdminGroup + ", role:admin",
		"redis-ha.enabled": "false", "repoServer.serviceAccount.name": "argocd-repo-server",
	})
	assert.YAMLEq(t, fmt.Sprintf(`{name: Microsoft Entra ID, issuer: "https://login.microsoftonline.com/%s/v2.0", clientID: %s, azure: {useWorkloadIdentity: true},
  requestedIDTokenClaims: {groups: {essential: true}}, requestedScopes: [openid, profile, email]}`, fakearm.TenantID, example.SSOClient), sent.Settings[`configs.cm.oidc\.config`])
	assert.Contains(t, string(only(t, created, "/federatedIdentityCredentials/").Body), `"system:serviceaccount:argocd:argocd-repo-server"`)
	assert.Equal(t, []grant{{example.IdentityPrincipal, fakearm.RoleDefinitionID("AcrPull"), example.RegistryID}}, grants(t, created))
	assert.Equal(t, map[string]string{"redirect_uri": "https://argocd.example.com/auth/callback", "subject": "system:serviceaccount:argocd:argocd-server"}, output[argoOutputs](s, "flux").Application)

	s.call(calls{"flux": call.with(args{"configuration_settings": `{ "repoServer.serviceAccount.name" = ` + afterApply("puller") + `, "server.serviceAccount.name" = "web" }`})})
	s.apply()
	assert.Contains(t, string(only(t, s.azure.TakeWrites(), "/federatedIdentityCredentials/").Body), `"system:serviceaccount:argocd:puller"`)
	assert.Equal(t, "system:serviceaccount:argocd:web", output[argoOutputs](s, "flux").Application["subject"])

	for _, setting := range []string{`"configs.params.server\\.disable\\.auth" = true`, `"server.extraArgs[0]" = "--disable-auth"`} {
		s.call(calls{"flux": call.with(args{"configuration_settings": "{ " + setting + " }"})})
		s.refuses("[sign_in_off]")
	}
}

func TestArgoCDIsClosedByDefaultAndWhatIsRemovedTakesEffect(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	plain := ready("argocd", "aks", strict.with(pin("1.0.0")))
	s := installed(t, fakearm.Options{}, plain)
	held := func() map[string]string {
		return s.azure.Extension(fakearm.ExtensionID(fakearm.ClusterID("aks"), "argocd")).Properties.Settings
	}
	closed := held()
	assert.Subset(t, closed, map[string]string{
		adminKey: "true", policyKey: emptyPolicy, `configs.rbac.policy\.default`: "role:none", "server.service.type": "ClusterIP", "server.ingress.enabled": "false",
		"redis-ha.enabled": "true", "azure.workloadIdentity.enabled": "false", "server.metrics.serviceMonitor.enabled": "false",
	})

	sso := func(fields string) args {
		return args{"sso": fmt.Sprintf(`{ url = "https://cd.example.com/", client_id = %s, tenant_id = %q, %s }`, afterApply(example.SSOClient), fakearm.TenantID, fields)}
	}
	s.call(calls{"flux": plain.with(pin("1.1.0")).with(sso(`reader_group_ids = [upper("` + example.AdminGroup + `")], extra_policy = "p, role:a, logs, get, */*, allow"`)).with(args{
		"workload_identity": identityWith(""), "metrics_enabled": "true", "application_namespaces": `["team-*"]`,
	})})
	assert.NotContains(t, s.apply(), "Warning:")
	assert.Empty(t, deletes(s.azure.TakeWrites()))
	assert.Subset(t, held(), map[string]string{
		policyKey: emptyPolicy + "\ng, " + example.AdminGroup + ", role:readonly\np, role:a, logs, get, */*, allow", adminKey: "false",
		`configs.params.application\.namespaces`: "argocd,team-*", "apiVersionOverrides.monitoring": "azmonitoring.coreos.com/v1", "controller.metrics.enabled": "true",
	})

	s.call(calls{"flux": plain.with(pin("1.1.0")).with(args{"checks": ""})})
	assert.Contains(t, s.apply(), "[leftover_setting]")
	assert.Subset(t, held(), closed)
	assert.Len(t, held(), len(closed)+2, "only the URL and the OIDC document have no off value")
}
