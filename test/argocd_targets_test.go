package test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const clusterAdmin = "Azure Kubernetes Service RBAC Cluster Admin"

var targetCA = encoded("-----BEGIN CERTIFICATE-----\na")

func target(name, fields string) string {
	return fmt.Sprintf("%s = { url = \"https://%[1]s.example.com:443\", ca_certificate_base64 = sensitive(%q), %s }\n", name, targetCA, fields)
}

func deployingTo(targets ...string) args {
	return ready("argocd", "aks", args{"workload_identity": identityWith(""), "target_clusters": "{\n" + strings.Join(targets, "") + "}"})
}

func (s *stack) argoSettings() map[string]string {
	return s.azure.Extension(fakearm.ExtensionID(fakearm.ClusterID("aks"), "argocd")).Properties.Settings
}

func TestArgoCDDeploysToOtherClustersUntilTheyLeaveTheMap(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, fakearm.Options{})
	prod := target("prod", "role = "+quote(clusterAdmin)+", cluster_id = "+afterApply(strings.ToLower(fakearm.ClusterID("prod"))))
	s.call(calls{"flux": deployingTo(prod, target("lab", ""), target("stays", "")).with(strict)})
	assert.NotContains(t, s.apply(), "Warning:")
	created := s.azure.TakeWrites()
	assert.Equal(t, []grant{{example.IdentityPrincipal, fakearm.RoleDefinitionID(clusterAdmin), fakearm.ClusterID("prod")}}, grants(t, created))
	for _, account := range []string{"argocd-application-controller", "argocd-server", "argocd-repo-server"} {
		assert.Contains(t, string(only(t, matching(created, "/federatedIdentityCredentials/"), "-"+account).Body), "system:serviceaccount:argocd:"+account)
	}
	assert.Empty(t, body[fakearm.Extension](t, only(t, created, "/extensions/")).Properties.Protected)

	signsIn := func(cluster string) (can bool) {
		held := s.argoSettings()
		require.Equal(t, targetCA, held["configs.clusterCredentials."+cluster+".config.tlsClientConfig.caData"])
		require.Equal(t, example.IdentityClient, held["configs.clusterCredentials."+cluster+".config.execProviderConfig.env.AZURE_CLIENT_ID"])
		for _, pod := range []string{"controller", "server"} {
			mounted := held[pod+".volumeMounts[0].mountPath"] + "/" + held[pod+".volumes[0].projected.sources[0].serviceAccountToken.path"]
			can = can || mounted == held["configs.clusterCredentials."+cluster+".config.execProviderConfig.env.AZURE_FEDERATED_TOKEN_FILE"]
		}
		return can
	}
	assert.True(t, signsIn("prod") && signsIn("lab") && signsIn("stays"))
	s.plansNothing()

	s.call(calls{"flux": deployingTo(target("stays", ""))})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "[unmanaged_setting]")
	assert.Regexp(t, `^\[DELETE roleAssignments/\S+\]$`, fmt.Sprint(deletes(s.azure.TakeWrites())))
	assert.Equal(t, []bool{false, false, true}, []bool{signsIn("prod"), signsIn("lab"), signsIn("stays")})
}

func TestArgoCDPlacesEveryPodAndSharesNoListElement(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"controller.volumes[0]." + secretKey: secretValue})
	call := deployingTo(target("prod", "")).with(args{"node_selector": `{ "example.com/pool" = "gitops" }`, "tolerated_taints": `["a", "example.com/b"]`})
	s.call(calls{
		"mixed": call.with(args{
			"configuration_settings": `{ "server.volumes[0].emptyDir.medium" = "Memory", "global.tolerations[1].effect" = "NoSchedule" }`, "configuration_protected_settings": secretsFile,
		}),
		"nameless": call.with(args{"workload_identity": ""}),
	})
	s.refuses(
		"The module writes server.volumes[0], and the call has a key in that element, so Helm would mix the two. Start your own elements of that list at index 1.",
		"The module writes controller.volumes[0]", "at index 2.", "target_clusters needs workload_identity",
	)

	s.call(calls{"flux": call.with(strict).with(args{
		"configuration_settings": `{ "server.volumes[1].name" = "own", "global.tolerations[2].key" = "c", "server.env[0].name" = "A" }`,
		"sso":                    fmt.Sprintf(`{ url = "https://cd.example.com", client_id = %q, tenant_id = %q }`, example.SSOClient, fakearm.TenantID),
	})})
	s.apply()
	for _, pods := range []string{"global", "redis-ha", "redis-ha.haproxy"} {
		assert.Subset(t, s.argoSettings(), map[string]string{
			pods + `.nodeSelector.example\.com/pool`: "gitops", pods + ".tolerations[1].key": "example.com/b", pods + ".tolerations[1].operator": "Exists",
		})
	}
}

func TestTheReadmeListsEveryKeyThatArgoCDAddsInAnAdoption(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := installed(t, fakearm.Options{}, ready("argocd", "aks", nil))
	_, section, _ := strings.Cut(read(t, "modules/argocd/README.md"), "## Adopt an Argo CD")
	require.NotEmpty(t, s.argoSettings())
	for key := range s.argoSettings() {
		assert.Contains(t, section, "`"+regexp.MustCompile(`^\w+\.(metrics\.)`).ReplaceAllString(key, "$1")+"`")
	}
}
