package test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// Engines differ in which actions on a record fire a replace_triggered_by: OpenTofu 1.12 counts a create. They agree that
// a path which exists neither before nor after is no change. These tests hold that form, so they tell on any engine.

func TestEveryTriggerIsTheFirstElementOfARecordsList(t *testing.T) {
	t.Parallel()
	files, err := workspace.ProductFiles()
	require.NoError(t, err)
	var triggers int
	for _, file := range files {
		if filepath.Ext(file) != ".tf" {
			continue
		}
		for _, resource := range blocks(parse(t, file), "resource") {
			for _, lifecycle := range blocks(resource.Body, "lifecycle") {
				if trigger, has := sourceOf(lifecycle.Body, read(t, file))["replace_triggered_by"]; has {
					assert.Regexp(t, `^\[terraform_data\.replace(\[[^\]]+\])?\.input(\[[^\]]+\])?\[0\]\]$`, trigger, file)
					triggers++
				}
			}
		}
	}
	assert.Positive(t, triggers)
}

// firesNoTrigger asserts that no list in a record named replace has an element, before or after, known or not.
func (p savedPlan) firesNoTrigger(t testing.TB) {
	t.Helper()
	var records int
	for _, change := range p.ResourceChanges {
		if change.Type != "terraform_data" || change.Name != "replace" {
			continue
		}
		records++
		var sides [3]struct{ Input json.RawMessage }
		require.NoError(t, json.Unmarshal([]byte("["+strings.Join([]string{
			jsonText(t, change.Change.Before), jsonText(t, change.Change.After), jsonText(t, change.Change.AfterUnknown),
		}, ",")+"]"), &sides))
		assert.NotRegexp(t, `\[[^\]]`, string(sides[0].Input), "%s before", change.Address)
		assert.NotRegexp(t, `\[[^\]]`, string(sides[1].Input), "%s after", change.Address)
		assert.NotContains(t, string(sides[2].Input), "true", "%s is unknown", change.Address)
	}
	assert.Positive(t, records)
}

// everyGuardedModule adds the two modules that everyModule leaves out.
func everyGuardedModule(t *testing.T, more args) calls {
	t.Helper()
	all := everyModule(t, more)
	all["dapr"] = all["dapr"].with(args{"high_availability_enabled": "true"})
	all["backup"] = backupOf("backup", noSharedRoles.with(more))
	if includes(t, "modules/flux-configuration") {
		all["apps"] = syncing(more)
	}
	return all
}

func TestNoTriggerFiresInAnImportOrWhenRecordsAreLostOrReplaced(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	s.call(everyGuardedModule(t, nil))
	s.apply()
	s.azure.TakeRequests()

	var imports string
	var triggers, replaced []string
	for _, change := range s.plan().ResourceChanges {
		var held struct{ ID string }
		require.NoError(t, json.Unmarshal([]byte(jsonText(t, change.Change.Before)), &held))
		switch {
		case change.Type == "terraform_data" && (change.Name == "replace" || change.Name == "identity"):
			replaced = append(replaced, "-replace="+change.Address)
			if change.Name == "replace" {
				triggers = append(triggers, change.Address)
			}
		case strings.HasPrefix(change.Type, "azurerm_") && change.Type != "azurerm_subscription_template_deployment":
			imports += importBlock(strings.TrimPrefix(change.Address, "module."), held.ID)
		}
	}
	deletesNothing := func(modes []args, flags ...string) {
		t.Helper()
		for _, mode := range modes {
			s.call(everyGuardedModule(t, mode))
			plan := s.plan(flags...)
			plan.firesNoTrigger(t)
			assert.NotRegexp(t, deletesInPlan, plan.text, mode)
		}
	}
	deletesNothing([]args{nil, guardOff}, replaced...)

	terraform.RunTerraformCommand(t, s.Options(), append([]string{"state", "rm"}, triggers...)...)
	deletesNothing([]args{nil, guardOff})

	s.write("terraform.tfstate", "")
	s.write("import.tf", imports)
	deletesNothing([]args{nil, guardOff, adopting})
	s.applyPlan()
	assert.Empty(t, deletes(s.azure.TakeWrites()))
}

func TestNoTriggerFiresWhenABareResourceMovesIn(t *testing.T) {
	t.Parallel()
	s := movingIn(t)
	for _, mode := range []args{nil, guardOff, adopting} {
		s.call(calls{"flux": mode})
		plan := s.plan()
		plan.firesNoTrigger(t)
		assert.NotRegexp(t, deletesInPlan, plan.text, mode)
	}
}
