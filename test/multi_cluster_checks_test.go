package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAClusterInNoRingIsReportedOnlyAmongPinnedRings(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	with := func(ring string, more args) args {
		return multiCluster(map[string]string{"in": `ring = "a"`, "out": ""}, more.with(args{"rings": "{ a = " + ring + " }"}))
	}
	pinned := pin("1.0.0")["release"]
	s.call(calls{"lost": with(pinned, nil), "meant": with(pinned, train("Stable")), "unpinned": with("{}", nil)})
	plan := s.plan()
	assert.Equal(t, 1, strings.Count(plan.text, "[unpinned_cluster]"))
	assert.Contains(t, plannedOutput[moduleOutputs](t, plan, "lost").Findings[0].Message, "by themselves: out.")
}

func TestAFindingNamesTheClustersThatHaveItsKey(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{"flux": multiCluster(map[string]string{"one": `ring = sensitive("a")`, "two": `configuration_settings = { misspelt = 1 }`}, args{
		"rings": "{ a = {} }", "checks": `{ ignore = [sensitive("other")] }`,
	})})
	planned := s.run("plan")
	assert.Regexp(t, `Extension flux on cluster one, two: \[unknown_key\] "misspelt" .* It is set for two\.`, planned)
	assert.Equal(t, 1, strings.Count(planned, "Warning:"), planned)
}

func TestAReportNamesFiveClustersAndCountsTheRest(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	seven := map[string]string{"a": "", "b": "", "c": "", "d": "", "e": "", "f": "", "g": ""}
	s.call(calls{"flux": multiCluster(seven, args{"configuration_settings": `{ misspelt = 1 }`})})
	assert.Contains(t, s.run("plan"), "Extension flux on cluster a, b, c, d, e and 2 more: [unknown_key]")
}
