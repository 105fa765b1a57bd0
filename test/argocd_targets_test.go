package test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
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

// argoObject is what the tests read of a Secret or an Application.
type argoObject struct {
	Metadata struct {
		Name                string
		Labels, Annotations map[string]string
		Finalizers          []string
	}
	StringData map[string]string `yaml:"stringData"`
	Spec       struct{ Source map[string]string }
}

// argoObjects has Helm render the module's text as the chart does, and returns the objects by name.
func (s *stack) argoObjects(key string) map[string]argoObject {
	s.t.Helper()
	helm, err := toolchain.Program("PIN_HELM")
	require.NoError(s.t, err)
	chart, err := filepath.Abs("fixtures/print-objects")
	require.NoError(s.t, err)
	require.Contains(s.t, s.argoSettings(), key)
	s.write("objects.txt", s.argoSettings()[key])
	rendered, err := s.Command(s.t.Context(), helm, "template", chart, "--set-file", "text=objects.txt").Output()
	require.NoError(s.t, err)

	objects := map[string]argoObject{}
	for decoder := yaml.NewDecoder(bytes.NewReader(rendered)); ; {
		var object argoObject
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			delete(objects, "")
			return objects
		}
		require.NoError(s.t, err)
		objects[object.Metadata.Name] = object
	}
}

func mountedToken(settings map[string]string) string {
	return settings["controller.volumeMounts[0].mountPath"] + "/" + settings["controller.volumes[0].projected.sources[0].serviceAccountToken.path"]
}

func TestAClusterJoinsIsRenamedAndLeavesInOneGreenEdit(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, noDeployments)
	own := strict.with(args{"configuration_settings": `{ "extraObjects[0].kind" = "ConfigMap" }`})
	s.call(calls{"flux": deployingTo().with(own)})
	s.apply()

	prod := target("prod", "role = "+quote(clusterAdmin)+", cluster_id = "+afterApply(strings.ToLower(fakearm.ClusterID("prod"))))
	var token string
	for _, step := range []struct {
		targets, secrets []string
		shown            string
	}{
		{[]string{prod, target("lab", "")}, []string{"target-lab", "target-prod"}, `+ target-prod = "`},
		{[]string{strings.Replace(strings.Replace(prod, "prod", "live", 1), "${"+unknown+"}", "", 1)}, []string{"target-live"}, `- target-lab = "`},
		{nil, nil, `- target-live = "`},
	} {
		s.call(calls{"flux": deployingTo(step.targets...).with(own)})
		planned := s.run("plan", "-out=saved.tfplan")
		assert.Contains(t, planned, step.shown)
		assert.NotContains(t, planned, targetCA)
		assert.NotContains(t, s.applyPlan(), "Warning:")
		s.plansNothing()

		token = cmp.Or(token, mountedToken(s.argoSettings()))
		assert.Equal(t, token, mountedToken(s.argoSettings()), "a new name would restart the pods")
		objects := s.argoObjects("extraObjects[1]")
		assert.Equal(t, step.secrets, slices.Sorted(maps.Keys(objects)))
		for _, secret := range objects {
			for _, part := range []string{targetCA, example.IdentityClient, token} {
				assert.Contains(t, secret.StringData["config"], quote(part))
			}
		}
	}
	writes := s.azure.TakeWrites()
	assert.Len(t, deletes(writes), 4, "the role twice, and the credentials of the controller and the server")
	puts := slices.DeleteFunc(writes, func(r fakearm.Request) bool { return r.Method != http.MethodPut })
	assert.Equal(t, slices.Repeat([]grant{{example.IdentityPrincipal, fakearm.RoleDefinitionID(clusterAdmin), fakearm.ClusterID("prod")}}, 2), grants(t, puts))
	for _, account := range []string{"argocd-application-controller", "argocd-server", "argocd-repo-server"} {
		assert.Contains(t, string(only(t, matching(puts, "/federatedIdentityCredentials/"), "-"+account).Body), "system:serviceaccount:argocd:"+account)
	}

	s.call(calls{"flux": deployingTo().with(args{"configuration_settings": `{ "extraObjects[0].kind" = "ConfigMap", "extraObjects[1].kind" = "Secret" }`})})
	s.refuses("The module writes extraObjects[1]")
}

func TestTextArrivesInArgoCDsObjectsAsItWasWritten(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	annotations := map[string]string{
		"n": "n", "comma": "a,b", "lines": "a\n---\nb\n\n", "crlf": "a\r\nb", "template": `{{ .Release.Name }} {{{ "x" }}}`, "empty": "", "long": strings.Repeat("a  b ", 40),
	}
	s := installed(t, fakearm.Options{}, ready("argocd", "aks", strict.with(args{
		"this_cluster":     `{ labels = { a = true, b = "no", c = 2024, d = null }, annotations = ` + jsonText(t, annotations) + " }",
		"root_application": `{ url = "https://example.com/a", path = "apps", revision = 2024 }`,
	})))
	objects := s.argoObjects("extraObjects[0]")
	assert.Equal(t, annotations, objects["this-cluster"].Metadata.Annotations)
	assert.Equal(t, map[string]string{"a": "true", "b": "no", "c": "2024", "argocd.argoproj.io/secret-type": "cluster"}, objects["this-cluster"].Metadata.Labels)
	assert.Equal(t, map[string]string{"repoURL": "https://example.com/a", "path": "apps", "targetRevision": "2024"}, objects["root"].Spec.Source)
	assert.Empty(t, objects["root"].Metadata.Finalizers)
	for _, quoted := range []string{`"a": "true"`, `"targetRevision": "2024"`, `"prune": false`} {
		assert.Contains(t, s.argoSettings()["extraObjects[0]"], quoted)
	}

	s.call(calls{"flux": deployingTo(target("prod", `lables = {}, labels = { a = "b,c", "no space" = "d" }`)).with(args{"root_application": `{ url = "https://a:b@example.com/a", path = "." }`})})
	s.refuses(`target_clusters["prod"].lables is not read`, `labels["a"] has a value that Kubernetes refuses`, `labels["no space"] has a name`, "[secret_in_url] root_application.url")
}

func TestTheTargetsOfTheLastReleaseMoveOverInOneResendAndStayReachable(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, fakearm.Options{PutDropsOmitted: true})
	call := deployingTo(target("prod", ""), target("lab", ""))
	s.applyReleased(stateFormats["6"], calls{"flux": call})
	before := s.argoSettings()

	s.call(calls{"flux": call.with(resend("2.2"))})
	s.apply()
	writes := matching(s.azure.TakeWrites(), "/extensions/")
	require.Equal(t, []string{"PATCH extensions/argocd", "PUT extensions/argocd"}, summary(writes))
	for _, write := range writes {
		assert.Equal(t, before["configs.clusterCredentials.prod.config.execProviderConfig.env.AZURE_FEDERATED_TOKEN_FILE"], mountedToken(body[fakearm.Extension](t, write).Properties.Settings))
	}
	assert.NotContains(t, jsonText(t, s.argoSettings()), "clusterCredentials")
	assert.Contains(t, s.argoObjects("extraObjects[0]")["target-prod"].StringData["config"], mountedToken(before))
	s.plansNothing()
}

func TestMovingAnOwnListElementNeverSendsAMixedOne(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	own := func(volume int, more string) args {
		return args{"configuration_settings": fmt.Sprintf(`{ "server.volumes[%d].name" = "own", "server.volumes[%[1]d].emptyDir.medium" = "Memory", %s }`, volume, more)}
	}
	raw := own(0, `"global.tolerations[0].key" = "a", "global.tolerations[0].value" = "b"`)
	s := installed(t, fakearm.Options{PutDropsOmitted: true}, deployingTo().with(raw))
	s.call(calls{"flux": deployingTo(target("prod", "")).with(raw)})
	s.refuses(`follow "Move your own list elements"`)

	for _, call := range []args{deployingTo(), deployingTo(target("prod", "")).with(own(1, "")).with(args{"tolerated_taints": `["a"]`})} {
		s.call(calls{"flux": call.with(resend("1"))})
		s.apply()
	}
	assert.Equal(t, "own", s.argoSettings()["server.volumes[1].name"])
	assert.NotContains(t, s.argoSettings(), "server.volumes[0].emptyDir.medium")
	assert.NotContains(t, s.argoSettings(), "global.tolerations[0].value")
}

func TestTheArgoCDExampleGoesFromClusterIDsToAnApplication(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "argocd", fakearm.Options{})
	assert.NotContains(t, s.apply(), "Warning:")
	sent := s.azure.Extension(fakearm.ExtensionID(example.ClusterID, "argocd")).Properties.Settings
	assert.Subset(t, sent, map[string]string{"repoServer.replicas": "2", `configs.cm.resource\.respectRBAC`: "normal"})
	for _, part := range []string{"https://aks-east.example.com:443", fakearm.ClusterCA, `"environment": "production"`, `"repoURL": "https://git.example.com/platform.git"`} {
		assert.Contains(t, sent["extraObjects[0]"], part)
	}
	s.plansNothing()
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
		"The module writes server.volumes[0], and the call has a key in that element, so Helm would mix the two. If your keys were never applied, start your own elements of that list at index 1.",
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
