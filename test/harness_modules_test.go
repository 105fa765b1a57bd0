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

func azureMLWith(cluster string, more args) args {
	return ready("azureml", cluster, args{"location": `"westeurope"`}).with(more)
}

const daprCannotChange = "An installed Dapr cannot change global.ha.*"

// roundTrip applies without a warning, re-plans empty and destroys. It returns
// the writes that each direction made.
func (s *stack) roundTrip() (created, deleted []fakearm.Request) {
	s.t.Helper()
	applied := s.apply()
	assert.NotContains(s.t, applied, "Warning: Check block")
	created = s.azure.TakeWrites()
	if strings.Contains(applied, "ConfiguringProtection") {
		s.apply("-refresh-only") // the output catches up
	}
	s.plansNothing()
	s.destroy()
	return created, s.azure.TakeWrites()
}

// mutate replaces text in the stack's copy of the product.
func (s *stack) mutate(file, from, to string) {
	s.t.Helper()
	text := s.read("../" + file)
	require.Contains(s.t, text, from)
	s.write("../"+file, strings.ReplaceAll(text, from, to))
}

// guarded has, for each module that manages something, a call, the edits that its guard must stop, and the outputs that wait for the guard.
var guarded = map[string]struct {
	call    args
	edits   []args
	outputs []string
}{
	".":                          {nil, []args{{"name": `"other"`}}, []string{"id", "current_version"}},
	"modules/argocd":             {ready("argocd", "aks", nil), []args{{"namespace": `"other"`}}, []string{"id", "current_version"}},
	"modules/azureml":            {azureMLWith("aks", args{"training_enabled": "true"}), []args{{"name": `"other"`}}, []string{"id", "current_version"}},
	"modules/dapr":               {ready("dapr", "aks", nil), []args{{"name": `"other"`}, {"high_availability_enabled": "false"}}, []string{"id", "current_version", "namespace"}},
	"modules/backup":             {backupOf("aks", noSharedRoles), []args{{"names": `{ instance = "other" }`}, {"backups_enabled": "false"}}, []string{"backup_policy_id", "backup_instance_id", "protection_state"}},
	"modules/flux":               {fluxWith("aks", "{ apps = "+pruning("")+" }", nil), []args{{"configurations": "{ apps = " + pruning(`scope = "cluster"`) + " }"}}, []string{"configuration_ids"}},
	"modules/flux-configuration": {syncing(nil), []args{{"scope": `"cluster"`}}, []string{"id"}},
	multiClusterModule:           {multiCluster(map[string]string{"one": ""}, nil), []args{{"name": `"other"`}}, []string{"extensions", "cluster_keys_by_current_version"}},
}

var (
	unknownTest    = regexp.MustCompile(`(?s)can\(\[(.*?), true\]\[1\]\)`)
	deletesInPlan  = regexp.MustCompile(`# \S+\.azurerm_(kubernetes|data_protection)\S+ (must be replaced|will be replaced|will be destroyed)`)
	instanceOf     = regexp.MustCompile(`^(module\.flux\.\S*?)(\[[^\]]*\])?$`)
	repeatsTheRoot = regexp.MustCompile(`azurerm_role_assignment|module\.resend|module\.extension\.terraform_data|\.data\.|after_apply`)
	guardRefuses   = regexp.MustCompile(`differs from the call|cannot change global\.ha|would delete the backup|is unknown until apply`)
)

const onlyAReinstall = "differs from the call, and only a reinstall could change that"

// everyModule has a call to each module with an extension but Backup, whose roles are slow to create.
func everyModule(t *testing.T, more args) calls {
	t.Helper()
	all := calls{
		"root":    {},
		"dapr":    ready("dapr", "dapr", nil),
		"azureml": azureMLWith("azureml", args{"training_enabled": "true"}),
		"many":    multiCluster(map[string]string{"one": "", "two": ""}, nil),
	}
	if includes(t, "modules/flux") {
		all["flux"] = fluxWith("flux", `{ apps = `+pruning("")+` }`, nil)
	}
	for name, call := range all {
		all[name] = call.with(more)
	}
	return all
}

func sensitiveOutputs(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintf(&text, "output %q {\n  sensitive = true\n}\n", name)
	}
	return text.String()
}

const offer = `name = "a", product = "b", publisher = "c"`

var changes = map[string]change{
	"name":              {to: args{"name": `"other"`}, action: "replace", refusal: `name: Azure has "name", the call has "other"`},
	"cluster":           {to: args{"cluster_id": quote(fakearm.ClusterID("other"))}, action: "replace", refusal: `the call has "` + fakearm.ClusterID("other")},
	"type":              {to: args{"extension_type": `"microsoft.dapr"`}, action: "replace", refusal: `extension_type: Azure has "microsoft.flux", the call has "microsoft.dapr"`},
	"release_namespace": {to: args{"namespaces": `{ release_namespace = "kube-system" }`}, refusal: `release_namespace: Azure has "flux-system", the call has "kube-system"`},
	"scope":             {from: args{"extension_type": `"contoso.app"`}, to: args{"namespaces": `{ target_namespace = "app" }`}, refusal: `target_namespace: Azure has "", the call has "app"`},
	"offer":             {from: args{"plan": "{ " + offer + " }"}, to: args{"plan": "{ " + offer + `, version = "2" }`}, refusal: `plan.version: Azure has "", the call has "2"`},
	"no_offer":          {from: args{"plan": "{ " + offer + " }"}, to: args{"plan": ""}, refusal: `plan.product: Azure has "b", the call has ""`},

	"bump":      {from: pin("1.0.0"), to: pin("1.0.1"), action: "no-op"},
	"name_case": {to: args{"name": `"NAME-case"`, "checks": `{ ignore = ["helm_name"] }`}, action: "no-op"},
	"settings":  {to: args{"configuration_settings": `{ "helm-controller.detectDrift" = true }`}, action: "update"},
	"protected": {from: args{"extension_type": `"contoso.app"`}, to: args{"configuration_protected_settings": secretsFile}, action: "update"},

	"checks":            {to: args{"checks": `{ level = "error" }`}, action: "no-op"},
	"type_case":         {to: args{"extension_type": `"Microsoft.Flux"`}, action: "no-op"},
	"train_case":        {from: args{"release": `{ release_train = "Preview" }`}, to: args{"release": `{ release_train = "preview" }`}, action: "no-op"},
	"cluster_case":      {to: args{"cluster_id": quote(strings.ToUpper(fakearm.ClusterID("cluster_case")))}, action: "no-op"},
	"default_train":     {to: args{"release": `{ release_train = "stable" }`}, action: "no-op"},
	"default_namespace": {to: args{"namespaces": `{ release_namespace = "flux-system" }`}, action: "no-op"},
}

// callsAround returns every call of changes before and after its edit, with common added.
func callsAround(common args) (before, after calls) {
	before, after = calls{}, calls{}
	for name, c := range changes {
		before[name] = c.from.with(common)
		after[name] = before[name].with(c.to)
	}
	return before, after
}

var reinstall = []string{"DELETE extensions/flux", "PUT extensions/flux"}

// installed returns a stack that has applied one call, named flux as in the docs.
func installed(t *testing.T, options fakearm.Options, call args) *stack {
	t.Helper()
	s := newStack(t, options)
	s.setSecrets(map[string]string{secretKey: secretValue, "other": secretValue})
	s.call(calls{"flux": call})
	s.apply()
	s.azure.TakeRequests()
	return s
}

var withSecrets = args{"extension_type": `"contoso.app"`, "configuration_protected_settings": secretsFile}

// movingIn returns a stack that has installed Flux by the bare resource, and has the manual's moved block.
func movingIn(t *testing.T) *stack {
	t.Helper()
	s := newStack(t, fakearm.Options{})
	s.write("main.tf", `
resource "azurerm_kubernetes_cluster_extension" "flux" {
  name           = "flux"
  cluster_id     = `+quote(fakearm.ClusterID("flux"))+`
  extension_type = "Microsoft.Flux"
}`)
	s.init()
	s.apply()
	s.azure.TakeRequests()

	s.write("moved.tf", s.documented(operationsPage, "Adopt a bare resource", "hcl"))
	return s
}

// identityWith is a workload_identity with the given fields besides.
func identityWith(fields string) string {
	return fmt.Sprintf(`{ identity_id = %q, client_id = %q, principal_id = %q, tenant_id = %q, oidc_issuer_url = %q, %s }`,
		example.IdentityID, example.IdentityClient, example.IdentityPrincipal, fakearm.TenantID, example.Issuer, fields)
}

// change is one edit to a call, and what the plan does about it with the guard off.
type change struct {
	from, to args
	action   string // empty if it takes a -replace
	refusal  string // what the guard says about it
}
