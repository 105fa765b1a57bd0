package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// argoRecipes has, for each heading of Argo CD's page that shows a call or some of its inputs, what must reach the cluster.
var argoRecipes = map[string]func(*testing.T, kubeObjects){
	"Argo CD": func(t *testing.T, objects kubeObjects) {
		assert.Equal(t, "false", objects["ConfigMap/argocd-cm"].Data["admin.enabled"])
		assert.Contains(t, objects["ConfigMap/argocd-cm"].Data["oidc.config"], `"clientID": `+quote(example.SSOClient))
		assert.Contains(t, objects["ConfigMap/argocd-rbac-cm"].Data["policy.csv"], "\ng, "+example.AdminGroup+", role:admin\n")
	},
	"Hide the sign-in button": func(t *testing.T, objects kubeObjects) {
		assert.Equal(t, "false", objects["ConfigMap/argocd-cm"].Data["oidc.config"])
	},
	"Start the first Application": func(t *testing.T, objects kubeObjects) {
		root := objects["Application/root"].Spec
		assert.Equal(t, "default", root.Project)
		assert.JSONEq(t, `{"repoURL": "https://github.com/contoso/platform", "path": "apps", "targetRevision": "HEAD", "directory": {"recurse": true, "include": "{*.yaml,*.yml}"}}`, string(root.Source))
		assert.JSONEq(t, `{"automated": {"selfHeal": true, "prune": false}, "syncOptions": ["ServerSideApply=true"]}`, string(root.SyncPolicy))
	},
	"A project of your own": func(t *testing.T, objects kubeObjects) {
		assert.Equal(t, "platform", objects["Application/root"].Spec.Project)
		assert.Equal(t, "-1", objects["AppProject/platform"].Metadata.Annotations["helm.sh/hook-weight"])
	},
	"Sign in with a secret": func(t *testing.T, objects kubeObjects) {
		assert.Equal(t, map[string]string{"url": encoded("https://github.com/contoso/"), "username": encoded("git"), "password": encoded(secretValue + ",a")}, objects["Secret/argocd-repo-creds-github"].Data)
	},
	"Sign in to Azure DevOps": func(t *testing.T, objects kubeObjects) {
		assert.Equal(t, encoded("true"), objects["Secret/argocd-repo-creds-devops"].Data["useAzureWorkloadIdentity"])
	},
	"Pull from a registry": func(t *testing.T, objects kubeObjects) {
		assert.Subset(t, objects["Secret/argocd-repo-creds-registry"].Data, map[string]string{"useAzureWorkloadIdentity": encoded("true"), "enableOCI": encoded("true"), "type": encoded("helm")})
		assert.Contains(t, objects["Deployment/argocd-repo-server"].Spec.Template.Spec.Containers[0].Env, variableOfPod{"AZURE_ARM_TOKEN_RESOURCE", "https://containerregistry.azure.net"})
	},
	"Deploy to other clusters": func(t *testing.T, objects kubeObjects) {
		secret := objects["Secret/target-workload"]
		assert.Equal(t, "production", secret.Metadata.Labels["environment"])
		assert.Equal(t, map[string]string{"key_vault": "https://kv.example.com/"}, secret.Metadata.Annotations)
		assert.Equal(t, targetCA, body[struct{ TLSClientConfig struct{ CAData string } }](t, fakearm.Request{Body: []byte(secret.StringData["config"])}).TLSClientConfig.CAData)
	},
	"Run on certain nodes": func(t *testing.T, objects kubeObjects) {
		pod := objects["Deployment/argocd-repo-server"].Spec.Template.Spec
		assert.Equal(t, "system", pod.NodeSelector["kubernetes.azure.com/mode"])
		assert.Equal(t, "[{CriticalAddonsOnly Exists }]", fmt.Sprint(pod.Tolerations))
	},
}

func TestEveryRecipeOfArgoCDRendersInItsChart(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"token": secretValue + ",a"})
	s.write("reader.tf", fmt.Sprintf(`locals {
  client_id           = %q
  tenant_id           = %q
  platform_group_id   = %q
  developers_group_id = local.client_id
  git_token           = %s.token
  workload            = { id = %q, fqdn = "a.example.com", vault_uri = "https://kv.example.com/", kube_config = sensitive([{ cluster_ca_certificate = %q }]) }
}`, example.SSOClient, fakearm.TenantID, example.AdminGroup, secretsFile, fakearm.ClusterID("workload"), targetCA))
	supplied := strings.NewReplacer("azurerm_kubernetes_cluster.", "local.", "azurerm_key_vault.", "local.", "var.", "local.")

	all, clusters := calls{}, map[string]string{}
	for _, block := range snippets(read(t, "modules/argocd/README.md")) {
		if block.language != "hcl" || strings.HasPrefix(block.text, "moved") {
			continue
		}
		text := supplied.Replace(block.text)
		recipe := parseText(t, block.heading, text)
		for _, module := range blocks(recipe, "module") {
			recipe = module.Body
		}
		name := fmt.Sprint("recipe", len(all))
		identity := strings.Replace(identityWith(""), example.Issuer, example.Issuer+name, 1)
		all[name], clusters[block.heading] = sourceOf(recipe, text).with(ready("argocd", name, strict.with(args{"workload_identity": identity}))), name
	}
	require.ElementsMatch(t, slices.Collect(maps.Keys(argoRecipes)), slices.Collect(maps.Keys(clusters)))
	s.call(all)
	s.apply()
	for heading, check := range argoRecipes {
		objects := s.rendered("argo-cd", argoOn(clusters[heading]))
		t.Run(heading, func(t *testing.T) { check(t, objects) })
	}
}

func TestWhatTheModuleWarnsOfFailsInItsChart(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	cases := map[string]struct {
		call        args
		rule, fails string
	}{
		"selector":   {args{"node_selector": `{ gitops = "true" }`}, "altered_value", "cannot unmarshal bool"},
		"repository": {args{"configuration_settings": `{ "configs.repositories.a.useAzureWorkloadIdentity" = true }`}, "altered_value", "expected string; got bool"},
		"labels":     {args{"configuration_settings": `{ "configs.repositories.a.labels.team" = "a" }`}, "nested_key", "expected string; got map"},
		"admin":      {args{"configuration_settings": `{ "configs.cm.admin.enabled" = false }`}, "nested_key", ""},
	}
	all := calls{}
	for name, c := range cases {
		all[name] = ready("argocd", name, warnOnly.with(c.call))
	}
	s := newStack(t, fakearm.Options{})
	s.call(all)
	s.apply()
	for name, c := range cases {
		assert.Equal(t, []string{c.rule}, rulesOf(output[moduleOutputs](s, name).Findings), name)
		if c.fails != "" {
			_, err := render(t, "argo-cd", backslashesEscaped, s.azure.Extension(argoOn(name)).Properties)
			assert.ErrorContains(t, err, c.fails, name)
		}
	}
	assert.Equal(t, "true", s.rendered("argo-cd", argoOn("admin"))["ConfigMap/argocd-cm"].Data["admin.enabled"], "the administrator stays on")
}

func TestDaprRendersInItsChart(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"root_certificate_pem": example.Certificate, "issuer_certificate_pem": example.Certificate, "issuer_key_pem": example.PrivateKey})
	s.call(calls{"dapr": ready("dapr", "aks", strict.with(args{"node_selector": `{ "kubernetes.io/os" = "linux" }`, "certificates": secretsFile}))})
	s.apply()
	objects := s.rendered("dapr", fakearm.ExtensionID(fakearm.ClusterID("aks"), "dapr"))
	assert.Equal(t, 3, objects["Deployment/dapr-operator"].Spec.Replicas)
	assert.Equal(t, map[string]string{"kubernetes.io/os": "linux"}, objects["Deployment/dapr-operator"].Spec.Template.Spec.NodeSelector)
	assert.Equal(t, encoded(example.PrivateKey), objects["Secret/dapr-trust-bundle"].Data["issuer.key"])
}
