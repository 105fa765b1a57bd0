package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestSettingsArriveUnchangedAndSecretsStayHidden(t *testing.T) {
	t.Parallel()
	awkward := map[string]string{
		`a\.b[0]`: `say "hi" \ \n`, "template": "${var.x} %{ if y } $(id) `id`", "lines": "one\r\ntwo\n", "text": "Zürich 東京 🙂", "INFO": " padded ",
	}
	secrets := map[string]string{"kept": secretValue}
	for key, value := range awkward {
		secrets[secretKey+key] = secretValue + value
	}
	s := newStack(t, fakearm.Options{})
	s.write("public.json", jsonText(t, awkward))
	s.setSecrets(secrets)
	s.call(calls{"app": {"extension_type": `"contoso.app"`, "configuration_settings": `jsondecode(file("public.json"))`, "configuration_protected_settings": secretsFile}})
	s.apply()

	sent := body[fakearm.Extension](t, s.azure.TakeWrites()[0]).Properties
	assert.Equal(t, awkward, sent.Settings)
	assert.Equal(t, secrets, sent.Protected)
	assert.Equal(t, awkward, output[moduleOutputs](s, "app").Settings)
	s.destroy()
}

func TestSensitiveAndUnknownInputsPlanWithoutAWarning(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"value": secretValue})
	secret := secretsFile + ".value"
	all := calls{
		"sensitive_value": {"configuration_settings": `{ "workloadIdentity.azureClientId" = sensitive(` + secret + `), useKubeletIdentity = sensitive("true") }`},
		"sensitive_map":   {"configuration_settings": `sensitive({ "workloadIdentity.azureClientId" = ` + secret + ` })`},
		"sensitive_offer": {"cluster_id": "sensitive(" + quote(fakearm.ClusterID("offer")) + ")", "plan": "{ " + offer + ", promotion_code = sensitive(" + secret + ") }"},
		"unknown_cluster": {"cluster_id": `"` + fakearm.ClusterID("later") + "${" + unknown + `}"`},
		"unknown_value":   {"configuration_settings": `{ "workloadIdentity.enable" = "false${` + unknown + `}" }`},
		"unknown_secret":  {"extension_type": `"microsoft.dapr"`, "configuration_protected_settings": `{ "dapr_sentry.tls.issuer.keyPEM" = terraform_data.later.id }`},
		"unknown_map":     {"configuration_settings": `jsondecode("{}${` + unknown + `}")`},
	}
	s.call(all)
	s.write("main_override.tf", sensitiveOutputs("sensitive_value", "sensitive_map", "sensitive_offer"))

	plan := s.plan()
	assert.NotContains(t, plan.text, "Warning:")
	for name := range all {
		if name != "unknown_map" {
			assert.Equal(t, []finding{}, plannedOutput[moduleOutputs](t, plan, name).Findings, "%s: findings are known at plan", name)
		}
	}
	assert.NotContains(t, s.applyPlan(), "Warning:")
	assert.Equal(t, secretValue, s.azure.Extension(idOf("sensitive_value")).Properties.Settings["workloadIdentity.azureClientId"])
}

func TestWellFormedClusterIDsInAnyCaseGiveTheirNameAndGroup(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	type cluster struct{ typed, subscription, group, name string }
	clusters := rapid.Custom(func(r *rapid.T) cluster {
		anyCase := func(word string) string {
			return rapid.StringMatching("(?i:"+word+")").Filter(func(s string) bool { return len(s) == len(word) }).Draw(r, word)
		}
		c := cluster{
			subscription: rapid.StringMatching(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`).Draw(r, "subscription"),
			group:        rapid.StringMatching(`[\w().äé-]{0,30}[\w)-]|providers|resourcegroups`).Draw(r, "group"),
			name:         rapid.StringMatching(`[a-zA-Z0-9]([\w-]{0,61}[a-zA-Z0-9])?|agentPools|fleets`).Draw(r, "name"),
		}
		c.typed = strings.Join([]string{"", anyCase("subscriptions"), c.subscription, anyCase("resourcegroups"), c.group,
			anyCase("providers"), anyCase("microsoft") + "." + anyCase("containerservice"), anyCase("managedclusters"), c.name}, "/")
		return c
	})

	s := newStack(t, fakearm.Options{})
	s.write("main.tf", `
module "flux" {
  source         = "../"
  for_each       = jsondecode(file("clusters.json"))
  name           = "flux"
  cluster_id     = each.value
  extension_type = "microsoft.flux"
}
output "flux" { value = module.flux }
`)
	s.init()
	plans := 0
	defer func() { assert.Positive(t, plans, "rapid ran no check") }()
	rapid.Check(t, func(r *rapid.T) {
		plans++
		batch := rapid.SliceOfN(clusters, 25, 25).Draw(r, "clusters")
		typed := map[string]string{}
		for i, c := range batch {
			typed[fmt.Sprint(i)] = c.typed
		}
		s.write("clusters.json", jsonText(t, typed))
		outputs := plannedOutput[map[string]moduleOutputs](t, s.plan(), "flux")
		for i, c := range batch {
			got := outputs[fmt.Sprint(i)]
			assert.Equal(r, c, cluster{c.typed, got.ClusterSubscription, got.ClusterGroup, got.ClusterName})
			assert.Equal(r, "/subscriptions/"+c.subscription+"/resourceGroups/"+c.group+"/providers/Microsoft.ContainerService/managedClusters/"+c.name, got.ClusterID)
		}
	})
}

func TestReadyModulesTakeSensitiveAndUnknownFields(t *testing.T) {
	t.Parallel()
	needsProviderOf(t, "modules/flux")
	for name, wrap := range map[string]string{"sensitive": "sensitive(%q)", "unknown": `format("%%s%%s", %q, ` + unknown + ")"} {
		parallel(t, name, func(t *testing.T) {
			skipIfShort(t)
			v := func(text string) string { return fmt.Sprintf(wrap, text) }
			s := newStack(t, protectedAtOnce)
			cluster := args{"cluster_id": v(example.ClusterID)}
			all := calls{
				"flux": ready("flux", "", cluster.with(args{
					"workload_identity": fmt.Sprintf(`{ identity_id = %s, client_id = %s, principal_id = %[2]s, tenant_id = %[2]s, oidc_issuer_url = %s, registry_ids = { a = %s } }`,
						v(example.IdentityID), v(example.IdentityClient), v(example.Issuer), v(example.RegistryID)),
					"configurations": `{ apps = { git = { url = ` + v("https://example.com/a") + ` }, kustomizations = { all = { substitute = { a = ` + v("b") + ` } } } } }`,
					"credentials":    `{ apps = { https_user = "a", https_key = ` + v("b") + ` } }`,
				})),
				"dapr": ready("dapr", "", cluster.with(args{
					"node_selector":          `{ a = ` + v("b") + ` }`,
					"configuration_settings": `{ "dapr_placement.logLevel" = ` + v("info") + ` }`,
				})),
				"azureml": azureMLWith("", cluster.with(args{
					"location":  v("westeurope"),
					"inference": `{ service_type = "clusterIP", tls_hostname = ` + v("a") + `, tls_secret_name = ` + v("b") + ` }`,
				})),
				"backup": backupOf("", cluster.with(args{
					"vault":                      fmt.Sprintf(`{ id = %s, location = "westeurope", principal_id = %s }`, v(example.VaultID), v(example.VaultPrincipal)),
					"storage_container_id":       v(example.ContainerID),
					"snapshot_resource_group_id": v(example.SnapshotGroupID),
				})),
				"many": multiCluster(map[string]string{"one": "cluster_id = " + v(fakearm.ClusterID("one"))}, nil),
			}
			s.call(all)
			s.write("main_override.tf", sensitiveOutputs(slices.Collect(maps.Keys(all))...))
			assert.NotContains(t, s.apply(), "Warning:")
			s.plansNothing()
		})
	}
}

func TestANullSettingIsLeftOut(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{
		"root": {"configuration_settings": `{ useKubeletIdentity = true, misspelt = null, "toleration-keys" = terraform_data.later.id == "" ? "a" : null }`},
		"dapr": ready("dapr", "dapr", args{"configuration_settings": `{ "global.clusterType" = null, "global.ha.enabled" = null, "global.mtls.enabled" = null }`}),
		"many": multiCluster(map[string]string{"one": `configuration_settings = { setKubeServiceHostFqdn = null }`}, args{
			"configuration_settings": `{ useKubeletIdentity = true, setKubeServiceHostFqdn = true, misspelt = null }`,
		}),
	})
	assert.NotContains(t, s.apply(), "Warning:")
	for _, id := range []string{idOf("root"), fluxOn("one")} {
		assert.Equal(t, map[string]string{"useKubeletIdentity": "true"}, s.azure.Extension(id).Properties.Settings)
	}
	assert.Equal(t, map[string]string{"global.prometheus.enabled": "true"}, s.azure.Extension(idOf("dapr")).Properties.Settings)
	s.apply()
	s.plansNothing()
}
