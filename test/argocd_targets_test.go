package test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func (s *stack) argoSettings() map[string]string {
	return s.azure.Extension(argoOn("aks")).Properties.Settings
}

// argoObjects gives the cluster Secrets and the Application that Helm makes of the settings, by name.
func (s *stack) argoObjects() kubeObjects {
	s.t.Helper()
	objects := kubeObjects{}
	for _, object := range s.rendered("argo-cd", argoOn("aks")) {
		if object.Kind == "Application" || object.Metadata.Labels["argocd.argoproj.io/secret-type"] == "cluster" {
			objects[object.Metadata.Name] = object
		}
	}
	return objects
}

func mountedToken(settings map[string]string) string {
	return settings["controller.volumeMounts[0].mountPath"] + "/" + settings["controller.volumes[0].projected.sources[0].serviceAccountToken.path"]
}

func TestAClusterJoinsIsRenamedAndLeavesInOneGreenEdit(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, noDeployments)
	own := strict.with(args{"configuration_settings": `{ "extraObjects[0].kind" = "ConfigMap", "extraObjects[0].metadata.name" = "own" }`})
	s.call(calls{"flux": deployingTo().with(own)})
	s.apply()

	prod := target("prod", "role = "+quote(clusterAdmin)+", cluster_id = "+afterApply(strings.ToLower(fakearm.ClusterID("prod"))))
	var token string
	for _, step := range []struct {
		targets, secrets []string
		shown            string
	}{
		{[]string{prod, target("lab", "")}, []string{"target-lab", "target-prod"}, `= "https://prod.example.com:443"`},
		{[]string{strings.Replace(strings.Replace(prod, "prod", "live", 1), "${"+unknown+"}", "", 1)}, []string{"target-live"}, `- url = "https://lab.example.com:443"`},
		{nil, nil, `- url = "https://prod.example.com:443"`},
	} {
		s.call(calls{"flux": deployingTo(step.targets...).with(own)})
		planned := s.run("plan", "-out=saved.tfplan")
		assert.Contains(t, planned, step.shown)
		assert.NotContains(t, planned, targetCA)
		assert.NotContains(t, s.applyPlan(), "Warning:")
		s.plansNothing()

		token = cmp.Or(token, mountedToken(s.argoSettings()))
		assert.Equal(t, token, mountedToken(s.argoSettings()), "a new name would restart the pods")
		objects := s.argoObjects()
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
		"quote": `say "a"`, "backslash": `C:\a\\b\`, "braces": `{\ {{\ {{{\ \{{ }}`, "percent": `%s{\%d`, "tab": "a\tb", "json": `{"a": ["b\n"]}`, "unicode": "é 東 \u2028",
	}
	written := strings.ReplaceAll(jsonText(t, annotations), "%{", "%%{")
	s := installed(t, fakearm.Options{}, ready("argocd", "aks", strict.with(args{
		"this_cluster":      `{ labels = { a = true, b = "no", c = 2024, d = null }, annotations = ` + written + " }",
		"root_application":  `{ url = "https://example.com/a", path = "apps", revision = 2024 }`,
		"workload_identity": identityWith(""),
		"target_clusters":   "{\n" + target("prod", "annotations = "+written) + "}",
	})))
	objects := s.argoObjects()
	assert.Equal(t, annotations, objects["this-cluster"].Metadata.Annotations)
	assert.Equal(t, map[string]string{"a": "true", "b": "no", "c": "2024", "argocd.argoproj.io/secret-type": "cluster"}, objects["this-cluster"].Metadata.Labels)
	assert.Equal(t, annotations, objects["target-prod"].Metadata.Annotations)
	assert.JSONEq(t, `{"repoURL": "https://example.com/a", "path": "apps", "targetRevision": "2024"}`, string(objects["root"].Spec.Source))
	assert.Empty(t, objects["root"].Metadata.Finalizers)
	for _, quoted := range []string{`"a": "true"`, `"targetRevision": "2024"`, `"prune": false`} {
		assert.Contains(t, s.argoSettings()["extraObjects[0]"], quoted)
	}

	s.call(calls{"flux": deployingTo(target("prod", `lables = {}, labels = { a = "b,c", "no space" = "d" }`)).with(args{"root_application": `{ url = "https://a:b@example.com/a", path = "." }`})})
	s.refuses(`target_clusters["prod"].lables is not read`, `labels["a"] has a value that Kubernetes refuses`, `labels["no space"] has a name`, "[secret_in_url] root_application.url")
}

func TestTheTargetsOfStateFormat6MoveOverInOneResendAndStayReachable(t *testing.T) {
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
	assert.Contains(t, s.argoObjects()["target-prod"].StringData["config"], mountedToken(before))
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
	objects := s.rendered("argo-cd", argoOn("aks-example"))
	assert.Equal(t, "https://aks-east.example.com:443", objects["Secret/target-workload"].StringData["server"])
	assert.Contains(t, objects["Secret/target-workload"].StringData["config"], quote(fakearm.ClusterCA))
	assert.Equal(t, "production", objects["Secret/target-workload"].Metadata.Labels["environment"])
	assert.Contains(t, string(objects["Application/root"].Spec.Source), `"repoURL":"https://git.example.com/platform.git"`)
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
		"The module writes server.volumes[0], and the call has or ignores a key in that element, so Helm would mix the two. If your keys were never applied, start your own elements of that list at index 1.",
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

func TestAPlanShowsAllOfArgoCDsObjectsThatIsNotSensitive(t *testing.T) {
	t.Parallel()
	needsProviderOf(t, "modules/argocd")
	call := func(ring, secret, application string) args {
		return deployingTo(target("prod", fmt.Sprintf(`labels = { ring = %q }, annotations = { owner = sensitive(%q) }`, ring, secretValue+secret))).
			with(args{"root_application": `{ url = "https://example.com/a", ` + application + " }"})
	}
	s := installed(t, fakearm.Options{}, call("one", "a", `path = "apps"`))
	s.call(calls{"flux": call("two", "b", `path = "other", prune_enabled = true`)})
	planned := s.run("plan")
	for _, line := range []string{`path = "apps" -> "other"`, "prune_enabled = false -> true", `ring = "one" -> "two"`, "~ owner = (sensitive value)"} {
		assert.Contains(t, planned, line)
	}
	assert.NotContains(t, planned, targetCA)
	assert.NotContains(t, s.run("plan", "-destroy"), targetCA)
}

func TestTheObjectsOfStateFormat7AreSentOnceMoreAndRender(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, noDeployments)
	application := args{"root_application": `{ url = "https://example.com/a", path = "apps", prune_enabled = true }`}
	all := calls{"flux": deployingTo(target("prod", "")).with(application), "plain": ready("argocd", "plain", application)}
	s.applyReleased(stateFormats["7"], all)
	_, err := render(t, "argo-cd", commasEscaped, s.azure.Extension(argoOn("aks")).Properties)
	require.ErrorContains(t, err, "YAML parse error")

	s.call(all)
	assert.NotContains(t, s.apply(), targetCA)
	assert.Equal(t, []string{"PATCH aks"}, touched(s.azure.TakeWrites()))
	assert.Len(t, s.argoObjects(), 2)
	s.plansNothing()
}

func TestArgoCDLeavesAnIgnoredObjectToItsOwnerAndRefusesTwinClusters(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := installed(t, fakearm.Options{}, ready("argocd", "aks", nil))
	held := map[string]string{"extraObjects[0]": "kind: ConfigMap\nmetadata: {name: text}", "extraObjects[1].kind": "ConfigMap", "extraObjects[1].metadata.name": "keys"}
	s.azure.Edit(argoOn("aks"), func(p *fakearm.Properties) { maps.Copy(p.Settings, held) })
	ignored := slices.Collect(maps.Keys(held))
	call := func(annotation string, more ...string) calls {
		return calls{"flux": ready("argocd", "aks", args{
			"this_cluster": `{ annotations = { ` + annotation + ` = "a-plain-word" } }`, "checks": "{ ignore = " + jsonText(t, append(more, ignored...)) + " }",
		})}
	}
	s.call(call("hub_token"))
	s.refuses("If modules/argocd wrote that element, ignore the rule instead")
	s.call(call("hub_token", "inline_secret"))
	s.apply()
	assert.Subset(t, s.argoSettings(), held)
	assert.Subset(t, slices.Collect(maps.Keys(s.rendered("argo-cd", argoOn("aks")))), []string{"ConfigMap/text", "ConfigMap/keys", "Secret/this-cluster"})

	s.call(call("hub_token", "extraObjects[2]"))
	s.run("plan")
	s.call(call("owner", "extraObjects[2].kind"))
	s.refuses("The module writes extraObjects[2]")

	s.call(calls{"flux": deployingTo(target("in-cluster", "")).with(args{"this_cluster": "{}", "root_application": `{ url = "https://example.com/a", path = ".", project = "My Apps", branch = "main" }`})})
	s.refuses("has an entry with the name in-cluster", "root_application.branch is not read", "root_application.project is not the name")
}
