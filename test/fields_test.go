package test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// A field ends in { if it takes an object, and in [ if it takes a list. The values are those
// that lose least, since 1.1.0 refused these names whatever they held.
func fieldsOf(names string) (written string, plain []string) {
	for field := range strings.FieldsSeq(names) {
		name := strings.TrimRight(field, "{[")
		written += name + " = " + map[string]string{"": "false", "{": "{}", "[": "[]"}[field[len(name):]] + ", "
		plain = append(plain, name)
	}
	return written, plain
}

func TestEveryNameThat110RefusedIsAnErrorWithItsPathAndItsFix(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	const misplaced = " local_auth_reference localAuthRef sync_interval_in_seconds syncIntervalInSeconds timeout_in_seconds timeoutInSeconds"
	var paths []string
	at := func(path, names string) string {
		written, plain := fieldsOf(names)
		for _, name := range plain {
			paths = append(paths, path+"."+name)
		}
		return written
	}
	s := newStack(t, fakearm.Options{})
	s.call(calls{
		"flux": fluxWith("flux", fmt.Sprintf(`{
			a = { %s git = { %s url = "a" }, kustomizations = { all = { %s } } }
			b = { bucket = { %s url = "a", name = "a" }, blob = { %s container_url = "a" }, kustomizations = { all = {} } }
		}`,
			at(`configurations["a"]`, "name suspend branch tag semver commit sync_interval timeout local_auth_ref git_repository{ gitRepository{ blob_storage{ azureBlob{"),
			at(`configurations["a"].git`, "branch tag semver commit repositoryRef{ ssh_known_hosts_base64 sshKnownHosts known_hosts https_user httpsUser https_key https_key_base64 https_ca_cert https_ca_cert_base64 httpsCACert ssh_private_key ssh_private_key_base64"+misplaced),
			at(`configurations["a"].kustomizations["all"]`, "name prune force wait disable_health_check post_build{ postBuild{ dependsOn[ sync_interval syncIntervalInSeconds retry_interval retryIntervalInSeconds timeout timeoutInSeconds"),
			at(`configurations["b"].bucket`, "insecure access_key accessKey secret_key_base64"+misplaced),
			at(`configurations["b"].blob`, "managed_identity{ managedIdentity{ service_principal{ account_key accountKey sas_token sasToken"+misplaced),
		), args{"credentials": `{ a = { ` + at(`credentials["a"]`, "https_ca_cert_base64") + `} }`, "checks": `{ level = "off" }`}),
		"backup": backupOf("aks", args{
			"contents": "{ " + at("contents", "volume_snapshot_enabled snapshot_volumes snapshotVolumes include_cluster_scope_resources includeClusterScopeResources includedNamespaces[ excludedNamespaces[ includedResourceTypes[ excludedResourceTypes[ labelSelectors[") + "}",
			"schedule": "{ " + at("schedule", "backup_repeating_time_intervals[ repeatingTimeIntervals[ default_retention_rule{ retention_rule[ timeZone") + "}",
		}),
	})
	refusal := s.refuses()
	assert.Equal(t, 2, strings.Count(refusal, "Error:"), refusal)
	for _, path := range paths {
		assert.Regexp(t, regexp.QuoteMeta(path)+` is not read\. (Write|To|For|That|A) `, refusal)
	}
}

func TestALaterWrongNameIsAnErrorOnlyIfSomethingIsLost(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	call := func(fields, git, helm string) calls {
		return calls{"flux": fluxWith("flux", `{ apps = { git = { url = "https://example.com/a", `+git+` }, kustomizations = { all = {} }, `+fields+` } }`, args{
			"controllers": "{ helm = " + helm + " }", "checks": `{ level = "error" }`,
		})}
	}
	s := newStack(t, fakearm.Options{})
	s.call(call(`depends_on = ["infra"], waitForReconciliation = true, oci = { url = "oci://a" }`, `reference = `+afterApply("staging"), "false"))
	refusal := s.refuses("git.reference is not read. Write reference_value instead.", "controllers.helm is not read. Write helm_enabled instead.")
	assert.Equal(t, 3, strings.Count(refusal, "modules/flux-configuration"), refusal)

	s.call(call(`depends_on = [], waitForReconciliation = false, oci = null`, `reference = "staging", reference_value = "staging"`, "true"))
	assert.Equal(t, 4, strings.Count(s.run("plan"), "[unknown_field]"))
}

func TestAnUnknownFieldIsFoundAtEveryDepthBesideUnknownAndSensitiveValues(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"value": secretValue})
	later := func(value string) string { return "[" + value + "][length(" + unknown + ")]" }
	s.call(calls{
		"flux": fluxWith("flux", `{
			apps = {
				name = "apps", team = "a", nothing = null
				git  = { url = sensitive("https://example.com/a"), depth = `+afterApply("1")+` }
				kustomizations = {
					a = { name = "a", owner = "b", substitute_from = toset([{ kind = "secret", name = `+afterApply("b")+`, key = "c" }]) }
					b = { substitute = `+later(`{ a = "b" }`)+`, substitute_from = `+later("[]")+`, depends_on = `+later(`["a"]`)+` }
					c = { depends_on = ["b"] }
				}
			}
			late = { git = `+later(`{ url = "https://example.com/a" }`)+`, kustomizations = { all = {} } }
		}`, args{
			"controllers": "{ helm_enable = false }",
			"credentials": `{ apps = { https_user = "git", https_key = ` + secretsFile + `.value, spare = ` + secretsFile + `.value } }`,
		}),
		"backup": backupOf("aks", noSharedRoles.with(args{
			"contents": `{ namespaces = ["a"], included_namespaces = ` + later(`["a"]`) + ` }`,
			"schedule": `{ hours = 4, retention_rules = [{ name = "a", priority = 1, duration = "P1W", days_of_week = ["Monday"], note = sensitive("a") }] }`,
		})),
	})
	plan := s.plan()
	var paths []string
	for _, f := range append(plannedOutput[moduleOutputs](t, plan, "flux").Findings, plannedOutput[moduleOutputs](t, plan, "backup").Findings...) {
		assert.Equal(t, "unknown_field", f.Rule)
		paths = append(paths, strings.Fields(f.Message)[0])
	}
	assert.ElementsMatch(t, []string{
		`configurations["apps"].team`, `configurations["apps"].git.depth`, `configurations["apps"].kustomizations["a"].owner`,
		`configurations["apps"].kustomizations["a"].substitute_from[0].key`, "controllers.helm_enable", `credentials["apps"].spare`,
		"contents.namespaces", "schedule.hours", "schedule.retention_rules[0].note",
	}, paths)
	assert.Contains(t, plan.text, "git.depth is not read. The fields there are: provider, reference_type, reference_value, ssh_known_hosts, url.")
	s.applyPlan()
}

func TestAnEmptyFieldOfFluxIsAbsent(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := installed(t, fakearm.Options{}, fluxWith("flux", `{
		git    = { git = { url = "https://example.com/a" }, kustomizations = { all = {} } }
		bucket = { bucket = { url = "https://example.com", name = "a" }, kustomizations = { all = {} } }
	}`, args{"credentials": `{ bucket = { bucket_access_key = "a", bucket_secret_key = "b" } }`}))

	s.call(calls{"flux": fluxWith("flux", `{
		git = {
			git    = { url = "https://example.com/a", reference_type = "", reference_value = "", provider = "", ssh_known_hosts = "" }
			bucket = { url = null, name = "" }, blob = {}, namespace = "", scope = "", local_auth_reference = "", kustomizations = { all = { path = "" } }
		}
		bucket = { git = null, bucket = { url = "https://example.com", name = "a", tls_enabled = "" }, kustomizations = { all = {} } }
	}`, args{"credentials": `{ git = { https_user = "", https_key = null }, gone = null, bucket = { bucket_access_key = "a", bucket_secret_key = "b", ssh_private_key = "" } }`})})
	s.plansNothing()
}
