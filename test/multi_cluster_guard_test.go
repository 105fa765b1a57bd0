package test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAReinstallIsApprovedRingByRing(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{AnswersInLowerCase: true})
	fleet := func(canary, prod, approved string) {
		s.call(calls{"flux": multiCluster(map[string]string{"canary": `ring = "canary", ` + at(canary), "same": `ring = "canary"`, "prod": at(prod)}, args{
			"rings": "{ canary = {} }", "reinstall_approved_rings": approved,
		})})
	}
	fleet("a", "b", "")
	s.apply()

	fleet("c", "d", `["canary"]`)
	assert.NotContains(t, s.refuses(`prod, cluster_id: Azure has "`+fakearm.ClusterID("b")+`", the call has "`+fakearm.ClusterID("d")), "canary, cluster_id")

	fleet("c", "B", `["canary", "default"]`)
	s.apply()
	assert.Equal(t, []string{"DELETE a", "PUT c"}, touched(s.azure.TakeWrites()), "letter case is no change")

	fleet("a", "b", "")
	assert.Contains(t, s.fails("plan"), "canary, cluster_id", "the run that withdraws approval is guarded")
}

const renamed = "cannot tell whether a key of clusters was renamed"

func TestARenameBesideASwapIsRefusedAndTwoAppliesPass(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"a": "", "b": ""}, nil))
	fleet := func(clusters map[string]string) { s.call(calls{"flux": multiCluster(clusters, nil)}) }
	fleet(map[string]string{"a": "", "b": "", "c": ""})
	s.apply()

	for _, clusters := range []map[string]string{
		{"a": "", "d": "", "sea": at("c")},
		{"a": "", "b": "", "sea": at("c")},
		{"a": "", "b": "", "sea": "cluster_id = " + afterApply(fakearm.ClusterID("c"))},
		{"one": at("a"), "two": at("b"), "sea": at("c")},
		{"a": "", "d": "", "e": ""},
	} {
		fleet(clusters)
		s.refuses(renamed, "use two applies")
	}
	if s.isOpenTofu() {
		fleet(map[string]string{"a": "", "b": "", "sea": at("c")})
		for _, record := range []string{"size", "roster"} {
			printed, _ := s.try("plan", "-exclude=module.flux.terraform_data."+record)
			assert.NotRegexp(t, deletesInPlan, printed)
		}
	}

	for _, clusters := range []map[string]string{{"a": ""}, {"a": "", "d": "", "e": ""}, {"a": "", "d": "", "f": ""}} {
		fleet(clusters)
		s.apply()
	}
	assert.ElementsMatch(t, []string{"DELETE b", "DELETE c", "PUT d", "PUT e", "DELETE e", "PUT f"}, s.sent(), "one cluster may take another's place in one apply")
	s.plansNothing()

	fleet(map[string]string{"a": "", "d": ""})
	s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Path: "/f/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	fleet(map[string]string{"a": "", "d": "", "back": at("f")})
	s.refuses(renamed)
}

func TestTheFleetRefusesEveryReinstallThatTheRootRefuses(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	asFleets := func(all calls) calls {
		for name, call := range all {
			call = call.completed(name)
			all[name] = multiCluster(map[string]string{"one": "cluster_id = " + call["cluster_id"]}, call.with(args{"cluster_id": "", "source": quote("../" + multiClusterModule)}))
		}
		return all
	}
	before, after := callsAround(nil)
	s.call(asFleets(before))
	s.apply()

	s.call(asFleets(after))
	var says []string
	for _, c := range changes {
		if c.refusal != "" {
			says = append(says, c.refusal)
		}
	}
	refusal := s.refuses(says...)
	assert.Equal(t, len(says), strings.Count(refusal, "Error:"), refusal)
	assert.NotRegexp(t, deletesInPlan, refusal)
}

func TestRenamingAClustersKeyIsRefusedUntilItHasThePrintedMovedBlock(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"old": "", "other": ""}, nil))
	for _, clusters := range []map[string]string{
		{"new": at("old"), "other": "", "joins": ""},
		{"new": at("old"), "other": "", "joins": "", "too": "cluster_id = " + afterApply(fakearm.ClusterID("too"))},
		{"new": at("old")},
	} {
		s.call(calls{"flux": multiCluster(clusters, nil)})
		assert.Equal(t, 1, strings.Count(s.refuses(renamed), "moved {"))
	}

	s.call(calls{"flux": multiCluster(map[string]string{"new": at("old"), "other": ""}, nil)})
	printed := regexp.MustCompile(`moved \{ from = (.*?) to = (.*?) \}`).FindStringSubmatch(strings.ReplaceAll(s.refuses(renamed), "<call>", "module.flux"))
	require.NotNil(t, printed)

	s.write("moved.tf", fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", strings.Replace(printed[1], "<the old key>", "old", 1), printed[2]))
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))

	s.write("moved.tf", "")
	s.call(calls{"flux": multiCluster(map[string]string{"old": "", "other": ""}, nil)})
	s.refuses(renamed, `this["<the old key>"]`)

	// A cluster that has left may come back under any key.
	for _, clusters := range []map[string]string{{"new": at("old")}, {"new": at("old"), "back": at("other")}} {
		s.call(calls{"flux": multiCluster(clusters, nil)})
		s.apply()
	}
	assert.Equal(t, []string{"DELETE other", "PUT other"}, touched(s.azure.TakeWrites()))
}

func TestOneRefusedDeleteStrandsNoOtherCluster(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"a": "", "b": "", "c": ""}, nil))
	s.azure.Inject(fakearm.Fault{Method: http.MethodDelete, Path: "/b/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve", "-replace="+onCluster("a"), "-replace="+onCluster("b"), "-replace="+onCluster("c"))
	assert.ElementsMatch(t, []string{"DELETE a", "DELETE b", "DELETE c", "PUT a", "PUT c"}, touched(s.azure.TakeWrites()))
}

func TestANewRingThatIsUnknownAtPlanTouchesNoOtherRing(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"old": ""}, guardOff))
	s.call(calls{"flux": multiCluster(map[string]string{"old": "", "pinned": `ring = "pinned"`, "trained": `ring = "trained"`}, guardOff.with(args{
		"rings": fmt.Sprintf("{ pinned = { extension_version = %s }, trained = { release_train = %s } }", afterApply("1.0.0"), afterApply("Preview")),
	}))})
	assert.NotContains(t, s.apply(), "Warning:")
	assert.ElementsMatch(t, []string{"PUT pinned", "PUT trained"}, touched(s.azure.TakeWrites()))
}

func TestMultiClusterRecoversUnderItsGuard(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	clusters := map[string]string{"flux": "", "lost": "", "removed": ""}
	call := func(more args) { s.call(calls{"flux": multiCluster(clusters, withSecrets.with(more))}) }
	clusters["lost"] = `ring = "lost"`
	call(args{"rings": `{ lost = { extension_version = "1.0.0" } }`})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/lost/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.azure.TakeRequests()
	call(args{"rings": `{ lost = { extension_version = "1.1.0" } }`})
	s.apply()
	assert.Equal(t, []string{"PUT lost"}, touched(s.azure.TakeWrites()), "a refused install can be tried again with another pin")

	s.azure.Remove(fakearm.ClusterID("lost"))
	clusters["lost"] = at("successor")
	call(nil)
	s.apply()
	assert.Equal(t, []string{"PUT successor"}, touched(s.azure.TakeWrites()))

	s.azure.Remove(fluxOn("flux"))
	edited := args{"configuration_settings": `{ a = true }`}
	call(edited)
	s.apply()
	assert.ElementsMatch(t, []string{"PUT flux", "PATCH successor", "PATCH removed"}, touched(s.azure.TakeWrites()), "a lost extension returns beside an edit")

	delete(clusters, "removed")
	call(edited)
	s.azure.Edit(fluxOn("flux"), func(p *fakearm.Properties) { p.CurrentVersion = "1.99.0" }) // Terraform 1.9 cannot apply a refresh that changes only outputs
	assert.NotContains(t, s.apply("-refresh-only"), "Warning:")
	terraform.RunTerraformCommand(t, s.Options(), "state", "rm", onCluster("flux"))
	s.run("import", onCluster("flux"), fluxOn("flux"))
	s.apply()
	assert.ElementsMatch(t, []string{"DELETE removed", "PATCH flux"}, touched(s.azure.TakeWrites()))
}
