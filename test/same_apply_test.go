package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// everyFeature has calls that use every feature of a module with what fixtures/platform builds.
type everyFeature struct {
	calls calls
	holds []string // patterns for what Azure must hold afterwards
}

func sameApply() map[string]everyFeature {
	const secrets = `{ token = "${` + secretsFile + `.token}${local.guid}" }`
	on := func(cluster, module string, more args) args {
		return ready(module, "", args{"cluster_id": "local." + cluster + ".id"}).with(more)
	}
	every := pin("1.0.0").with(resend("1")).with(args{"timeouts": `{ update = "1h" }`})
	app := every.with(args{
		"name": `"app"`, "extension_type": `"contoso.app"`, "plan": "{ " + offer + " }", "namespaces": `{ target_namespace = "app" }`,
		"configuration_settings": "{ client = local.guid }", "configuration_protected_settings": secrets,
	})
	backup := func(cluster string, more args) args {
		return on(cluster, "backup", args{
			"cluster_principal_id": "local." + cluster + ".identity[0].principal_id", "vault": "local.vault", "role_wait_seconds": "0", "snapshot_resource_group_id": "local.group",
			"storage_container_id": `"${local.group}/providers/Microsoft.Storage/storageAccounts/new/blobServices/default/containers/` + cluster + `"`,
		}).with(more)
	}
	return map[string]everyFeature{
		".": {calls{
			"pinned": app.with(args{"cluster_id": "local.one.id"}),
			"train":  train("Preview").with(args{"cluster_id": "local.two.id", "depends_on": "[azurerm_kubernetes_cluster.this]"}),
		}, []string{`"version":"1.0.0"`, `"releaseTrain":"Preview"`, `"token":"` + secretValue}},

		multiClusterModule: {calls{"many": app.with(args{
			"source": quote("../" + multiClusterModule), "upgrade": "", "upgrades": `{ canary = { resend = "1" } }`, "rings": `{ canary = { extension_version = "1.1.0" } }`,
			"clusters":                   `{ one = { cluster_id = local.one.id, ring = "canary" }, two = { cluster_id = local.two.id, configuration_settings = { host = local.two.fqdn } } }`,
			"cluster_protected_settings": "{ one = { own = local.guid } }",
		})}, []string{`"version":"1.0.0"`, `"version":"1.1.0"`, `"host":"two.example.com"`, `"own":`}},

		"modules/flux": {calls{"flux": on("one", "flux", every.with(args{
			"workload_identity": "local.identity", "credentials": `{ apps = { https_user = "git", https_key = ` + secrets + `.token } }`,
			"configurations": `{
				apps = { git = { url = "https://${local.two.fqdn}/a" }, kustomizations = { all = { substitute = { client = local.guid } } } }
				blob = { blob = { container_url = "https://${basename(local.two.id)}.blob.core.windows.net/b", managed_identity_client_id = local.guid }, kustomizations = { all = {} } }
			}`,
		}))}, []string{`"workloadIdentity.enable":"true"`, "https://two.example.com/a", `"httpsKey"`, `"managedIdentity"`}},

		"modules/flux-configuration": {calls{
			"artifact": syncing(args{
				"cluster_id": "local.one.id", "oci": `{ url = "oci://${local.two.fqdn}/a", workload_identity_enabled = true }`, "kustomizations": "{ all = { substitute = { client = local.guid } } }",
			}),
			"token": syncing(fromGit(`url = "https://${local.two.fqdn}/b", https_user = "git"`)).with(args{
				"cluster_id": "local.two.id", "depends_on": "[module.artifact]",
				"key_vault_credentials": `{ key_vault_id = ` + afterApply(example.KeyVaultID) + `, https_key = { name = ` + afterApply("git") + ` } }`,
			}),
		}, []string{"oci://two.example.com/a", "https://two.example.com/b", `"httpsKey"`}},

		"modules/argocd": {calls{"argocd": on("one", "argocd", every.with(args{
			"workload_identity": "local.identity", "metrics_enabled": "true", "node_selector": "{ pool = local.one.fqdn }",
			"sso":              `{ url = "https://${local.one.fqdn}", client_id = local.guid, tenant_id = local.identity.tenant_id, admin_group_ids = [local.guid] }`,
			"this_cluster":     "{ annotations = { client = local.guid } }",
			"root_application": `{ url = "https://${local.two.fqdn}/a", path = "apps", recurse_enabled = true }`,
			"target_clusters": fmt.Sprintf(`{ two = {
				url = "https://${local.two.fqdn}:443", ca_certificate_base64 = local.two.kube_config[0].cluster_ca_certificate, cluster_id = local.two.id, role = %q
			} }`, clusterAdmin),
		}))}, []string{"target-two", "this-cluster", "https://two.example.com/a", fakearm.ClusterCA, "role:admin"}},

		"modules/dapr": {calls{"dapr": on("one", "dapr", every.with(args{
			"node_selector": "{ pool = local.one.fqdn }", "configuration_settings": `{ "dapr_placement.logLevel" = ` + afterApply("info") + " }",
			"certificates": `{ for field in ["root_certificate_pem", "issuer_certificate_pem", "issuer_key_pem"] : field => "-----BEGIN CERTIFICATE----- -----BEGIN PRIVATE KEY-----${local.guid}" }`,
		}))}, []string{`"global.nodeSelector.pool":"one.example.com"`, `"dapr_sentry.tls.issuer.keyPEM"`}},

		"modules/azureml": {calls{"azureml": on("one", "azureml", every.with(args{
			"location": "local.one.location", "training_enabled": "true", "inference": `{ service_type = "loadBalancer", tls_hostname = local.one.fqdn }`,
			"tls": `{ certificate_pem = "-----BEGIN CERTIFICATE-----${local.guid}", private_key_pem = "-----BEGIN PRIVATE KEY-----${local.guid}" }`,
		}))}, []string{`"sslCname":"one.example.com"`, `"cluster_name_friendly":"one"`, `"scoringFe.sslKey"`}},

		"modules/backup": {calls{
			"tier": backup("one", every.with(args{"depends_on": "[azurerm_kubernetes_cluster.this]", "schedule": "{ vault_retention_days = 90 }", "contents": "{ included_namespaces = [" + afterApply("web") + "] }"})),
			"shared": backup("two", noSharedRoles.with(args{
				"existing_policy": `{ id = "${local.vault.id}/backupPolicies/shared" }`, "depends_on": "[azurerm_kubernetes_cluster.this]",
				"source_snapshot_resource_group_id": `"${local.group}-source"`,
			})),
		}, []string{`/backupPolicies/one-\w{8}-\w{8}-\d{14}"`, `/backupPolicies/shared"`, `"includedNamespaces":\["web"\]`}},
	}
}

func TestEveryFeatureWorksInTheApplyThatBuildsItsCluster(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	assert.ElementsMatch(t, slices.Collect(maps.Keys(guarded)), slices.Collect(maps.Keys(sameApply())), "a module that manages something needs a case")
	for folder, c := range sameApply() {
		parallel(t, folder, func(t *testing.T) {
			needsProviderOf(t, "examples/complete") // for its kind of cluster
			s := newStack(t, protectedAtOnce)
			s.azure.PutSecret(example.KeyVaultID, "git", secretValue)
			s.setSecrets(map[string]string{"token": secretValue})
			s.write("platform.tf", read(t, "test/fixtures/platform/main.tf"))
			s.call(c.calls)
			assert.NotContains(t, s.apply(), "Warning:")
			held := strings.Join(slices.Collect(maps.Values(s.azure.Holdings())), "\n")
			for _, part := range c.holds {
				assert.Regexp(t, part, held)
			}
			s.plansNothing()
		})
	}
}
