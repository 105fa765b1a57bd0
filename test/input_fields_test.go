package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAMisspeltFieldFailsWithNoOptionSet(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := newStack(t, fakearm.Options{})
	s.call(calls{
		"flux":     fluxWith("flux", `{ apps = { git = { url = "https://example.com/a", branch = "prod", https_user = "a" }, oci = { url = "a" }, kustomizations = { all = { prune = true } } } }`, nil),
		"backup":   backupOf("aks", args{"schedule": "{ retention_dayz = 90 }"}),
		"apps":     syncing(args{"oci": `{ url = "oci://example.com/a", verfication = {} }`}),
		"many":     multiCluster(map[string]string{"one": "", "two": `rnig = "prod"`}, nil),
		"identity": ready("flux", "a", args{"workload_identity": identityWith("registries = {}")}),
		"argocd": ready("argocd", "b", args{
			"workload_identity": identityWith("federated_controllers = []"),
			"sso":               `{ url = "https://example.com", client_id = "` + fakearm.ClientID + `", tenant_id = "` + fakearm.TenantID + `", admin_groups = [] }`,
		}),
		"deep": syncing(args{"oci": `{ url = "oci://example.com/a", verification = { oidc_identities = [{ issuer = "a", subject = "b", audience = "c" }] } }`}),
	})
	s.refuses(
		`git.branch is not read. A Git source takes reference_type`, "git.https_user is not read", `configurations["apps"].oci is not read. That takes modules/flux-configuration`,
		"prune is not read. Write garbage_collection_enabled", "oci.verfication is not read", "oci.verification.oidc_identities[0].audience is not read",
		"clusters[*].rnig is not read", "workload_identity.registries is not read", "workload_identity.federated_controllers is not read", "sso.admin_groups is not read",
		"schedule.retention_dayz is not read. The fields there are: interval_hours, retention_days, retention_rules, start_time, time_zone, vault_retention_days.",
	)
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
				team = "a", nothing = null
				git  = { url = sensitive("https://example.com/a"), depth = `+afterApply("1")+` }
				kustomizations = {
					a = { owner = "b", substitute_from = toset([{ kind = "secret", name = `+afterApply("b")+`, key = "c" }]) }
					b = { substitute = `+later(`{ a = "b" }`)+`, substitute_from = `+later("[]")+`, depends_on = `+later(`["a"]`)+` }
					c = { depends_on = ["b"] }
				}
			}
			late = { git = `+later(`{ url = "https://example.com/a" }`)+`, kustomizations = { all = {} } }
		}`, args{
			"checks":      warnOnly["checks"],
			"credentials": `{ apps = { https_user = "git", https_key = ` + secretsFile + `.value } }`,
		}),
		"backup": backupOf("aks", noSharedRoles.with(warnOnly).with(args{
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
		`configurations["apps"].kustomizations["a"].substitute_from[0].key`,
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
			git    = { url = "https://example.com/a", reference_type = "", provider = "", ssh_known_hosts = "" }
			bucket = { url = null, name = "" }, blob = {}, namespace = "", scope = "", local_auth_reference = "", kustomizations = { all = { path = "" } }
		}
		bucket = { git = null, bucket = { url = "https://example.com", name = "a", tls_enabled = "" }, kustomizations = { all = {} } }
	}`, args{"credentials": `{ git = { https_user = "", https_key = null }, gone = null, bucket = { bucket_access_key = "a", bucket_secret_key = "b", ssh_private_key = "" } }`})})
	s.plansNothing()
}
