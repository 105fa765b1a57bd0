package test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
)

const (
	pipelinesPage = "docs/pipelines.md"
	pipelinePage  = "examples/pipeline/README.md"
)

var withTerragrunt = flag.Bool("terragrunt", false, "install Terragrunt, and run its test")

func TestThePolicyPassesUpgradesAndRotationsAndStopsEveryRealDelete(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "pipeline", fakearm.Options{})
	pipeline := func() (string, error) { return s.tryToFollow(pipelinePage, "Plan, check and apply", "PIN_CONFTEST") }
	for _, version := range []string{"1.0.0", "1.1.0", "1.2.0"} {
		s.setSecrets(map[string]string{secretKey: secretValue + version})
		s.write("main_override.tf", fmt.Sprintf("module \"flux\" {\n  release = %s\n  checks = {}\n  configuration_protected_settings = %s\n}\n", pin(version)["release"], secretsFile))
		printed, err := pipeline()
		require.NoError(t, err, printed)
		waitForTheNextSecond()
	}
	assert.Contains(t, summary(s.azure.TakeWrites()), "PUT extensions/flux")
	assert.Contains(t, s.read("plan.json"), `"actions":["delete"]`)

	printed, err := s.tryToFollow(pipelinePage, "Check for drift", "PIN_CONFTEST")
	require.NoError(t, err, printed)
	assert.Contains(t, printed, "[unknown_key]", "a guess about the call is no drift")
	s.azure.Edit(fluxOn("aks-example"), pinInAzure("1.3.0"))
	printed, err = s.tryToFollow(pipelinePage, "Check for drift", "PIN_CONFTEST")
	require.Error(t, err)
	assert.Contains(t, printed, "module.flux.terraform_data.upgrade has drifted")

	require.NoError(t, os.Remove(filepath.Join(s.Dir, "main_override.tf")))
	for _, main := range []string{strings.NewReplacer(`module "flux"`, `module "renamed"`, "module.flux", "module.renamed").Replace(s.read("main.tf")), ""} {
		s.write("main.tf", main)
		s.init()
		printed, err = pipeline()
		require.Error(t, err)
		assert.Contains(t, printed, "module.flux."+extensionAddress+" would be deleted")
	}
	assert.Empty(t, summary(s.azure.TakeWrites()))
}

// withPolicies gives a stack the files that the example tells a reader to copy.
func (s *stack) withPolicies() *stack {
	s.t.Helper()
	require.NoError(s.t, os.CopyFS(filepath.Join(s.Dir, "policy"), os.DirFS("../examples/pipeline/policy")))
	s.write("approved-deletes.yaml", read(s.t, "examples/pipeline/approved-deletes.yaml"))
	return s
}

func TestAPullRequestApprovesADeleteByItsAddress(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/argocd")
	s := newStack(t, fakearm.Options{}).withPolicies()
	withRole := func(name string) string {
		return target(name, "cluster_id = "+quote(fakearm.ClusterID(name))+", role = "+quote(clusterAdmin))
	}
	pipeline := func() (string, error) { return s.tryToFollow(pipelinePage, "Plan, check and apply", "PIN_CONFTEST") }
	s.call(calls{"argocd": deployingTo(withRole("old"), withRole("other"), withRole("stays"))})
	s.apply()
	s.azure.TakeRequests()

	s.write("approved-deletes.yaml", strings.Replace(s.read("approved-deletes.yaml"), "#  - ", "  - ", 1)+"  - module.argocd\r\n")
	s.call(calls{"argocd": deployingTo(withRole("stays"))})
	printed, err := pipeline()
	require.Error(t, err)
	assert.Contains(t, printed, `target["other"] would be deleted. If that is meant, add the address to approved_deletes`)
	assert.NotContains(t, printed, `target["old"] would be deleted`)
	assert.Empty(t, s.azure.TakeWrites())

	s.call(calls{"argocd": deployingTo(withRole("other"), withRole("stays"))})
	printed, err = pipeline()
	require.NoError(t, err, printed)
	role := only(t, s.azure.TakeWrites(), "/roleAssignments/")
	assert.Regexp(t, "^DELETE .*/managedClusters/old/", role.Method+" "+role.Path)
	assert.Contains(t, printed, "module.argocd is approved, but this plan does not delete it")
	assert.NotContains(t, printed, `target["old"] is approved`)
}

func TestTheDriftCheckFailsOnABackupThatWasStopped(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux") // protection_state is younger than modules/backup's lowest azurerm
	s := newStack(t, protectedAtOnce).withPolicies()
	s.call(calls{"backup": backupOf("backup", nil)})
	s.apply()
	printed, err := s.tryToFollow(pipelinePage, "Check for drift", "PIN_CONFTEST")
	require.NoError(t, err, printed)

	require.NoError(t, s.azure.Rewrite(output[backupOutputs](s, "backup").Instance, "ProtectionConfigured", "ProtectionStopped"))
	printed, err = s.tryToFollow(pipelinePage, "Check for drift", "PIN_CONFTEST")
	require.Error(t, err)
	assert.Regexp(t, `(?s)FAIL.*fails:.*\[not_protected\]`, printed)
	assert.NotContains(t, printed, "has drifted")
}

func TestAPolicyFindsTheNewValuesAndAReaderCanPlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux-configuration")
	rights := strings.Fields(openEmpty(t).documented(pipelinesPage, "A role for drift checks", "text"))
	var isReader atomic.Bool
	options := protectedAtOnce
	options.Permits = func(r fakearm.Request) bool { return !isReader.Load() || slices.Contains(rights, actionOf(r)) }
	s := newStack(t, options)
	at := func(version string, backup args) {
		all := both(pin(version))
		all["apps"] = syncing(tagged(quote(version)))
		if backup != nil {
			all["backup"] = backupOf("backup", noSharedRoles.with(backup))
		}
		s.call(all)
	}
	at("1.0.0", nil)
	s.apply()

	at("1.1.0", keptFor("30").with(args{"contents": `{ included_namespaces = ["web"] }`}))
	after := map[string]string{}
	for _, change := range s.plan().ResourceChanges {
		after[change.Address] = jsonText(t, change.Change.After)
	}
	for address, holds := range map[string]string{
		"module.root." + extensionAddress:           `"version":"1.0.0"`,
		"module.root.terraform_data.upgrade":        `"input":"\S+ from 1.0.0 to 1.1.0"`,
		`module.many.terraform_data.upgrade["one"]`: `"input":"\S+ from 1.0.0 to 1.1.0"`,
		"module.backup.terraform_data.asked[0]":     `"triggers_replace":.*"contents.included_namespaces":\["web"\].*"schedule.retention_days":30`,
		"module.apps.terraform_data.contents":       `"triggers_replace":.*"oci.tag":"1.1.0"`,
	} {
		assert.Regexp(t, holds, after[address], address)
	}

	at("1.1.0", nil)
	s.apply()

	// The test's provider starts only once.
	atStart := slices.DeleteFunc(s.azure.TakeRequests(), func(r fakearm.Request) bool { return !strings.HasSuffix(r.Path, "/providers") })
	isReader.Store(true)
	s.plansNothing()
	used := map[string]bool{}
	for _, request := range append(atStart, s.azure.TakeRequests()...) {
		used[actionOf(request)] = true
	}
	assert.ElementsMatch(t, rights, slices.Collect(maps.Keys(used)), "each right is needed")
}

func TestTheTerragruntBlockAppliesAndItsDriftCheckPassesOverOutputs(t *testing.T) {
	t.Parallel()
	if !*withTerragrunt {
		t.Skip("runs each night: make test-terragrunt")
	}
	terragrunt, err := toolchain.Program("PIN_TERRAGRUNT")
	require.NoError(t, err)
	product, s := open(t, "."), openEmpty(t)
	s.azure = startAzure(t, fakearm.Options{})
	s.AddEnv(s.azure.Env())
	s.AddEnv(map[string]string{"CLUSTER_ID": fakearm.ClusterID("flux"), "TG_TF_PATH": s.Terraform.Binary})
	s.write("empty.tfrc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", s.Terraform.Mirror))
	s.write("terragrunt.hcl", regexp.MustCompile(`git::\S+\.git(//\.)\?ref=[\w.]+`).ReplaceAllString(s.documented(pipelinesPage, "Terragrunt", "hcl"), product.Dir+"$1"))
	s.withPolicies()

	printed, err := s.Command(t.Context(), terragrunt, "apply", "-auto-approve").CombinedOutput()
	require.NoError(t, err, string(printed))
	s.holds("Succeeded ", idOf("flux"))

	s.azure.Edit(idOf("flux"), func(p *fakearm.Properties) { p.CurrentVersion = "1.99.0" })
	assert.EqualError(t, s.Command(t.Context(), terragrunt, "plan", "-detailed-exitcode").Run(), "exit status 2")
	report, err := s.tryToFollow(pipelinesPage, "Terragrunt", "PIN_TERRAGRUNT", "PIN_CONFTEST")
	require.NoError(t, err, report)

	s.azure.Remove(idOf("flux"))
	report, err = s.tryToFollow(pipelinesPage, "Terragrunt", "PIN_TERRAGRUNT", "PIN_CONFTEST")
	require.Error(t, err)
	assert.Contains(t, report, extensionAddress+" has drifted")
}
