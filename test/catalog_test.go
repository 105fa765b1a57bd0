package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const umbrella = `"argo-cd.server.replicas" = 2, "argo-cd.configs.cm.url" = "a", "argo-cd.enabled" = true`

var catalogCases = []catalogCase{
	{rule: "unknown_key", says: `Did you mean "workloadIdentity.enable"?`, kind: flux, public: `"workloadIdentity.enabled" = true`},
	{rule: "unknown_key", says: `Did you mean "multiTenancy.enforce"?`, kind: flux, public: `"multi_tenancy.Enforce" = true`},
	{rule: "unknown_key", says: `Did you mean "helm-controller.detectDrift"?`, kind: flux, public: `"helm-controller.detectDrfit" = true`},
	{rule: "unknown_key", says: `Did you mean "source-controller.featureGates"?`, kind: flux, public: `"sourceController.featureGates" = "a"`},
	{rule: "unknown_key", says: `Did you mean "global.ha.enabled"?`, kind: dapr, public: `"ha.enabled" = true`},
	{rule: "unknown_key", kind: argo, public: `"configs.cm.oidc.config" = "a"`},
	{rule: "unknown_key", says: `"git.username" is not a setting`, kind: flux, public: `"git.username" = "a"`},
	{rule: "unknown_key", says: `"anything" is not a setting`, kind: "microsoft.kueue", public: `anything = "a"`},
	{rule: "unknown_key", says: `"…" is not a setting`, kind: flux, public: `"…" = "a", "." = "b"`},
	{rule: "unknown_key", says: "A protected key is not a setting", kind: flux, protected: []string{secretKey}},
	{rule: "unknown_key", says: "Check it against", kind: dapr, public: `"dapr_sentry.tls.issuer.keyPem" = "a"`, protected: []string{"dapr_sentry.tls.issuer.keyPEM"}},
	{rule: "unknown_key", kind: dapr, public: `"dapr_scheduler.etcdMaxWals" = 4, "global.tolerations[0].key" = "a", "global.nodeSelector.kubernetes\\.io/os" = "linux"`},
	{rule: "unknown_key", says: `"dapr_operator.priorityClassName" is not a setting`, kind: dapr, public: `"dapr_operator.priorityClassName" = "a"`},
	{rule: "unknown_key", says: `Did you mean "repoServer.resources.limits.cpu"?`, kind: argo, public: `"repoServer.resource.limits.cpu" = 1`},
	{rule: "unknown_key", says: `"server.ingress.hosts[0]" is not a setting`, kind: argo, public: `"server.ingress.hosts[0]" = "a"`},
	{rule: "unknown_key", kind: "microsoft.kuberay", public: `anything = "a"`},
	{rule: "unknown_key", kind: flux, public: `private = "a"`, more: args{"ignore": `["private"]`}},
	{rule: "unknown_key", kind: flux, public: `private = "a"`, more: args{"ignore": `["unknown_key"]`}},

	{rule: "umbrella_values", says: `3 keys start with "argo-cd", and microsoft.argocd knows 2 of them without it.`, kind: argo, public: umbrella},
	{rule: "umbrella_values", says: `subchart = "dapr"`, kind: dapr, public: `"dapr.global.ha.enabled" = true, "dapr.global.tolerations[0].key" = "a"`},
	{rule: "umbrella_values", kind: argo, public: `"argo-cd.server.replicas" = 2, "other.a" = 1, "other.b" = 1`},
	{rule: "umbrella_values", kind: argo, protected: []string{secretKey + ".server.replicas", secretKey + ".global.domain"}},
	{rule: "unknown_key", kind: argo, public: umbrella},

	{rule: "not_a_map", says: "The typed input is node_selector of modules/azureml.", kind: azureML, public: `nodeSelector = "pool=serving"`},
	{rule: "not_a_map", says: `"server.resources" is a map`, kind: argo, public: `"server.resources" = "{limits: {cpu: 1}}"`},
	{rule: "not_a_map", kind: argo, public: `"global.nodeSelector" = "null", "server.nodeSelector.pool" = "a", "dex.resources" = terraform_data.later.id`},

	{rule: "nested_key", says: `Write "configs.cm.oidc\.config"`, kind: argo, public: `"configs.cm.oidc.config" = "a"`},
	{rule: "nested_key", says: `Write "configs.params.server\.disable\.auth"`, kind: argo, public: `"configs.params.server\\.disable.auth" = true`},
	{rule: "nested_key", says: "Escape each dot that is part of a name", kind: argo, public: `"configs.cm.resource\\.exclusions[0].kinds[0]" = "a"`},
	{rule: "nested_key", says: "Escape each dot that is part of a name", kind: argo, public: `"configs.repositories.main.labels.team" = "a"`},
	{rule: "nested_key", says: "A protected key makes a map", kind: argo, protected: []string{"configs.secret.extra.dex." + secretKey}},
	{rule: "nested_key", kind: argo, public: `"configs.cm.admin\\.enabled" = false, "configs.cm.annotations.team" = "a", "configs.rbac.scopes" = "a", "configs.repositories.a\\.b.url" = "a"`},
	{rule: "nested_key", kind: other, public: `"configs.cm.admin.enabled" = false`},

	{rule: "altered_value", says: "has a backslash in its value", kind: other, public: `pattern = sensitive("^` + example.Canary + `\\.b$")`},
	{rule: "altered_value", says: "starts with a brace", kind: other, public: `json = jsonencode({ a = 1 })`},
	{rule: "altered_value", says: `"global.nodeSelector.gitops" is a boolean or a whole number`, kind: dapr, public: `"global.nodeSelector.gitops" = "True"`},
	{rule: "altered_value", says: "the chart needs text", kind: argo, public: `"server.podLabels.example\\.com/tier" = 2`},
	{rule: "altered_value", says: "the chart needs text", kind: other, public: `"service.annotations.internal" = true`},
	{rule: "altered_value", says: "the chart needs text", kind: other, public: `"server.extraEnv[0].value" = -1`},
	{rule: "altered_value", says: "the chart needs text", kind: other, public: `"tolerations[0].value" = true`},
	{rule: "altered_value", says: "under configs.credentialTemplates", kind: argo, public: `"configs.repositories.a.useAzureWorkloadIdentity" = true`},
	{rule: "altered_value", kind: argo, public: `"server.service.annotations.a\\.b/internal" = true, "configs.credentialTemplates.a.githubAppID" = 1, "server.replicas" = 2,
		"global.nodeSelector.a" = "007", "global.podLabels.a" = "1.5", "global.podLabels.b" = terraform_data.later.id, "global.podLabels.c" = null`},
	{rule: "altered_value", kind: other, public: `"labels.enabled" = true, "tolerations[0].tolerationSeconds" = 60, json = " {}"`},

	{rule: "missing_key", says: `needs "credentials.tenantId"`, kind: backup},
	{rule: "missing_key", says: `"enableTraining" set to true or "enableInference" set to true`, kind: azureML, public: `enableTraining = "False"`},
	{rule: "missing_key", says: `when "enableInference" is true`, kind: azureML, public: `enableInference = "True", sslSecret = "tls"`},
	{rule: "missing_key", says: `needs "inferenceRouterServiceType"`, kind: azureML, public: `enableInference = true, allowInsecureConnections = true`},
	{rule: "missing_key", says: `or "sslCname"`, kind: azureML, public: `enableInference = true, allowInsecureConnections = false, "scoringFe.sslSecret" = "a"`},
	{rule: "missing_key", says: `or "scoringFe.sslKey"`, kind: azureML, public: `enableInference = true`, protected: []string{"scoringFe.sslCert"}},
	{rule: "missing_key", kind: azureML, public: `enableInference = "True", inferenceRouterServiceType = "nodePort", sslCname = "a"`, protected: []string{"scoringFe.sslCert", "scoringFe.sslKey"}},
	{rule: "missing_key", kind: azureML, public: `enableTraining = terraform_data.later.id`},
	{rule: "missing_key", kind: flux, public: `"workloadIdentity.enable" = false`},

	{rule: "cli_only_key", says: "Use configuration.backupStorageLocation.bucket.", kind: backup, public: `blobContainer = "a"`},
	{rule: "cli_only_key", says: "Use scoringFe.sslKey", kind: azureML, public: `sslKeyPemFile = "a"`},
	{rule: "cli_only_key", says: "A protected key is read by the Azure CLI only", kind: azureML, protected: []string{"sslKeyPemFile"}},
	{rule: "cli_only_key", says: "Use azure_log_analytics.enabled", kind: azureML, public: `logAnalyticsWS = true`},
	{rule: "cli_only_key", kind: other, public: `blobContainer = "a"`},
	{rule: "cli_only_key", kind: azureML, public: `logAnalyticsWS = "False"`, protected: []string{"sslKeyPemFile", "scoringFe.sslKey"}},
	{rule: "cli_leftover", says: `"existingDaprReleaseName" is read by the Azure CLI only`, kind: dapr, public: `existingDaprReleaseName = "dapr"`},
	{rule: "cli_leftover", says: `"blobContainer" is read`, kind: backup, public: `blobContainer = "a", "configuration.backupStorageLocation.bucket" = "a"`},
	{rule: "cli_leftover", kind: backup, public: `blobContainer = "a"`},

	{rule: "arm_property", says: "Auto-upgrade is on unless", kind: other, public: `"auto-upgrade-minor-version" = true`},
	{rule: "arm_property", says: "Use release.extension_version.", kind: flux, public: `version = "1.2.3"`},
	{rule: "arm_property", kind: other, public: `version = "1.2.3", scope = "a"`},

	{rule: "invalid_value", says: "Use one of: true, false.", kind: flux, public: `useKubeletIdentity = sensitive("yes-` + example.Canary + `")`},
	{rule: "invalid_value", says: "Use one of: debug, info, error.", kind: flux, public: `"helm-controller.log-level" = "verbose"`},
	{rule: "invalid_value", kind: azureML, public: `enableTraining = "True", inferenceRouterServiceType = "LoadBalancer"`},
	{rule: "invalid_value", kind: flux, public: `useKubeletIdentity = terraform_data.later.id`},

	{rule: "key_collision", says: `"a.b" is both a value and the parent of "a.b.c.d"`, kind: other, public: `"a.b" = 1, "a.b.c.d" = 2`},
	{rule: "key_collision", says: `parent of "list[0]"`, kind: other, public: `list = 1, "list[0]" = 2`},
	{rule: "key_collision", says: "A protected key is both a value and the parent of another key", kind: other, public: `"` + secretKey + `.a" = 1`, protected: []string{secretKey}},
	{rule: "key_collision", kind: other, public: `a = 1, "a\\.b" = 2, ab = 3, "list[0]" = 4, "list[1].a" = 5, "list[10]" = 6`},

	{rule: "key_in_both_maps", says: "also a public setting", kind: flux, public: `"` + secretKey + `.token" = 1`, protected: []string{secretKey + ".token"}},
	{rule: "key_in_both_maps", kind: other, public: `a = 1`, protected: []string{"b"}},

	{rule: "public_secret", says: `"apiKey" looks like a secret`, kind: other, public: `apiKey = terraform_data.later.id`},
	{rule: "public_secret", says: `"auth.ROOT_PASSWORD" looks like a secret`, kind: other, public: `"auth.ROOT_PASSWORD" = "a"`},
	{rule: "public_secret", says: `"scoringFe.sslKey" looks like a secret`, kind: azureML, public: `"scoringFe.sslKey" = "a"`},
	{rule: "public_secret", kind: other, protected: []string{"apiKey"}, public: `"credentials.tenantId" = "a", "redisSecretInit.enabled" = true, sslSecret = "a",
		"auth.existingSecretKey" = "a", "tolerations[0].key" = "a", "auth.usePassword" = terraform_data.later.id, "rotate.token" = "True", tokenUrl = "a"`},

	{rule: "public_secret", says: `let this one key through: checks = { ignore = ["hub.token"] }. A secret that`, kind: other, public: `"hub.token" = "hub-login"`},
	{rule: "public_secret", says: "looks like a secret", kind: argo, public: `"configs.secret.argocdServerAdminPassword" = "$2a$10$abcdefghijklmnopqrstuv"`},
	{rule: "public_secret", says: "looks like a secret", kind: argo, public: `"notifications.secret.items.slack" = "https://hooks.example.com/a/b"`},
	{rule: "public_secret", says: "looks like a secret", kind: argo, public: `"configs.clusterCredentials.a.config.tlsClientConfig.keyData" = "/9j/AbCd"`},
	{rule: "public_secret", says: "looks like a secret", kind: other, public: `"users[0].secretKey" = "correct-horse"`},
	{rule: "public_secret", kind: argo, public: `"configs.secret.extra.a" = "$other:key", "a.token" = "Bearer {{ .token }}", "b.password" = "$${PASSWORD}", "c.token" = "/var/run/token",
		"podAnnotations.vault\\.example\\.com/inject-token" = "secret/data/cd", "d.apiKey" = "<path:kv/data/a#key>", "extraObjects[0].spec.data[0].secretKey" = "admin.password",
		"configs.repositories.a.url" = "https://example.com/a", "extraObjects[1].spec.encryptedData.password" = "AgBy3i4O"`},

	{rule: "unescaped_dot", says: "has a dot inside the name", kind: other, public: `"server.ingress.annotations.cert-manager.io/cluster-issuer" = "a"`},
	{rule: "unescaped_dot", says: "has a dot inside the name", kind: dapr, public: `"global.nodeSelector.kubernetes\\.azure.com/mode" = "a"`},
	{rule: "unescaped_dot", says: "A protected key has a dot", kind: other, protected: []string{"podLabels.app.kubernetes.io/" + secretKey}},
	{rule: "unescaped_dot", kind: other, public: `"podAnnotations.a\\.b/c" = 1, "labels.team" = 1, "podAnnotations.server.example\\.com/a" = 1, "nodeSelector.matchLabels.pool" = 1,
		"required.nodeSelectorTerms[0].key" = 1, "prometheus.prometheusSpec.externalLabels.cluster_name" = 1, "configs.cm.resource\\.customLabels" = 1,
		"metrics.relabels.a.b.c" = 1`},
	{rule: "unescaped_dot", says: "has a dot inside the name", kind: other, public: `"pod_labels.app.kubernetes.io/name" = "a"`},

	{rule: "inline_secret", says: `"config" has a line that looks like a secret`, kind: other, public: `config = sensitive("id: a\n  clientSecret: value-` + example.Canary + `")`},
	{rule: "inline_secret", says: "looks like a secret", kind: other, public: `ini = "[db]\r\ndb_password = 'correct-horse'\r\n"`},
	{rule: "inline_secret", says: `checks = { ignore = ["users"] }`, kind: other, public: `users = "name: a\npassword: $2a$10$abcdefghijklmnopqrstuv # hashed"`},
	{rule: "inline_secret", says: "looks like a secret", kind: other, public: `s3 = "region: a\nsecretKey: correct-horse"`},
	{rule: "inline_secret", kind: other, public: `a = "kind: ExternalSecret\nspec:\n  data:\n    - secretKey: admin.password", b = "id: a\r\ntoken: secret/data/cd # a path\r\n",
		c = "{\n  \"token\": \"$secrets:token\",\n}", d = "id: a\npassword: '{{.Values.password | quote}}'\napiKey: ref+vault://kv/a#key"`},
	{rule: "inline_secret", kind: other, public: `a = "id: a\nclientSecret: $dex.github.secret", b = "id: a\nexistingSecretKey: admin-password\nuseToken: true\ntoken: /var/run/token", c = "token: on-one-line", d = terraform_data.later.id, e = null`},

	{rule: "retired_key", says: "Use redis-ha.enabled.", kind: argo, public: `deployWithHighAvailability = false`},
	{rule: "retired_key", says: `Use configs.params.application\.namespaces.`, kind: argo, public: `"config-maps.argocd-cmd-params-cm.data.application\\.namespaces" = "a"`},
	{rule: "retired_key", says: "A protected key was read by older", kind: argo, protected: []string{"config-maps.argocd-cm.data." + secretKey}},
	{rule: "retired_key", says: "Use server.ingress.extraTls[0].secretName.", kind: argo, public: `"server.ingress.tls[0].secretName" = "a"`},
	{rule: "retired_key", kind: flux, public: `"workloadIdentity.enable" = false`},
	{rule: "unknown_key", kind: argo, public: `deployWithHighAvailability = false`},

	{rule: "wrong_train", says: "on the preview train only", kind: "microsoft.inspektorgadget", more: args{"release_trains": `["Preview", "Stable"]`}},
	{rule: "wrong_train", kind: "microsoft.kueue", more: args{"release_trains": `["Stable"]`}},
	{rule: "wrong_train", kind: "microsoft.inspektorgadget", more: args{"release_trains": `["Preview", null, terraform_data.later.id]`}},

	{rule: "wrong_scope", says: "cluster scope only", kind: azureML, more: args{"namespaces": `{ target_namespace = "azureml" }`}},
	{rule: "wrong_scope", kind: other, more: args{"namespaces": `{ target_namespace = "app" }`}},
	{rule: "wrong_namespace", says: "belongs in the namespace flux-system", kind: flux, more: args{"namespaces": `{ release_namespace = "argocd" }`}},
	{rule: "wrong_namespace", kind: dapr, more: args{"namespaces": `{ release_namespace = "platform" }`}},
	{rule: "wrong_namespace", kind: flux, more: args{"namespaces": `{ release_namespace = terraform_data.later.id }`}},

	{rule: "not_for_aks", says: "set azure_policy_enabled", kind: "Microsoft.PolicyInsights"},
	{rule: "not_for_aks", says: "Arc-connected clusters only", kind: "microsoft.certmanagement"},
	{rule: "not_for_aks", kind: flux},

	{rule: "unknown_type", says: `Did you mean "microsoft.flux"?`, kind: "microsoft.fluxcd"},
	{rule: "unknown_type", says: `Did you mean "microsoft.dapr"?`, kind: "Microsft.Dapr"},
	{rule: "unknown_type", says: `Did you mean "microsoft.azureml.kubernetes"?`, kind: "azureml"},
	{rule: "unknown_type", says: `no type "microsoft.x/../../variables"`, kind: "microsoft.x/../../variables"},
	{rule: "unknown_type", says: `Did you mean "microsoft.flux"?`, kind: "microsoft.fulx"},
	{rule: "unknown_type", kind: "microsoft.servicelinker.connection"},
	{rule: "unknown_type", kind: "contoso.flux"},
	{rule: "unknown_type", kind: "azure-vote", more: args{"marketplace_plan": "true"}},

	{rule: "helm_name", says: "Helm is likely to refuse", kind: other, more: args{"name": `"microsoft.storage"`}},
	{rule: "helm_name", says: "at most 53", kind: other, more: args{"name": quote(strings.Repeat("a", 54))}},
	{rule: "helm_name", kind: other, more: args{"name": quote(strings.Repeat("a", 53))}},
}

func TestEachRuleFiresAndStaysQuiet(t *testing.T) {
	t.Parallel()
	skipIfShort(t)

	// Terraform orders a graph of many modules in more than linear time.
	for batch := range slices.Chunk(catalogCases, 8) {
		for i, findings := range judge(t, batch) {
			c := batch[i]
			var messages []string
			for _, f := range findings {
				for _, key := range c.protected {
					assert.NotContains(t, f.Message, key, "a finding names a protected key")
				}
				if f.Rule == c.rule {
					messages = append(messages, f.Message)
				}
			}
			if c.says == "" {
				assert.Empty(t, messages, "%+v", c)
			} else {
				assert.Contains(t, strings.Join(messages, "\n"), c.says, "%+v", c)
			}
		}
	}
}

func TestEveryRuleIsTestedBothWaysAndDocumented(t *testing.T) {
	t.Parallel()
	var rules []hcl.KeyValuePair
	for file, local := range map[string]string{"modules/catalog/rules_type.tf": "type_rules", "modules/catalog/settings/main.tf": "rules"} {
		pairs, diagnostics := hcl.ExprMap(blocks(parse(t, file), "locals")[0].Body.Attributes[local].Expr)
		require.Empty(t, diagnostics)
		rules = append(rules, pairs...)
	}
	for _, pair := range rules {
		rule := hcl.ExprAsKeyword(pair.Key)
		assert.True(t, slices.ContainsFunc(catalogCases, func(c catalogCase) bool { return c.rule == rule && c.says != "" }), "%s never fires", rule)
		assert.True(t, slices.ContainsFunc(catalogCases, func(c catalogCase) bool { return c.rule == rule && c.says == "" }), "%s is never quiet", rule)
		assert.Contains(t, read(t, "docs/checks.md"), "`"+rule+"`")
	}
}

func TestAwkwardKeysGiveABoundedReport(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{
		"chain": warnOnly.with(args{"configuration_settings": jsonText(t, chainOfKeys(200))}),
		"long":  {"configuration_settings": jsonText(t, keyOfSegments(4000))},
	})
	plan := s.plan()
	_, warnings, _ := strings.Cut(plan.text, "Warning:")
	assert.Less(t, len(warnings), 20_000)
	found := len(plannedOutput[moduleOutputs](t, plan, "chain").Findings)
	assert.LessOrEqual(t, found, 2*200, "one finding for each key and rule at most")
	assert.Contains(t, warnings, fmt.Sprintf("The findings output lists %d more.", found-25))
}
