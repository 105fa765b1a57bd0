package test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
)

type savedPlan struct {
	tfjson.Plan
	text string
}

// plan saves a plan for applyPlan.
func (s *stack) plan(flags ...string) savedPlan {
	s.t.Helper()
	text := s.run("plan", append(flags, "-out=saved.tfplan")...)
	plan, err := s.ShowPlan(s.t, "saved.tfplan")
	require.NoError(s.t, err)
	return savedPlan{Plan: plan, text: text}
}

// plannedChanges saves a plan, and returns the lines in which it shows what it does to resources, without blank ones.
func (s *stack) plannedChanges() string {
	s.t.Helper()
	printed, err := terraform.RunTerraformCommandAndGetStdoutE(s.t, s.Options(), "plan", "-no-color", "-out=saved.tfplan")
	require.NoError(s.t, err)
	assert.NotContains(s.t, printed, example.Canary, "a secret was printed")
	_, changes, found := strings.Cut(printed, "will perform the following actions:\n\n")
	require.True(s.t, found, printed)
	changes, _, _ = strings.Cut(changes, "\nPlan: ")
	return strings.ReplaceAll(changes, "\n\n", "\n")
}

func (s *stack) applyPlan() string {
	s.t.Helper()
	return s.run("apply", "saved.tfplan")
}

// actions gives "create", "update", "replace", "delete" or "no-op" for each
// extension, by the name of its call.
func (p savedPlan) actions() map[string]string {
	actions := map[string]string{}
	for _, change := range p.ResourceChanges {
		if change.Type != "azurerm_kubernetes_cluster_extension" {
			continue
		}
		label := strings.Split(change.Address, ".")[1]
		actions[label] = string(change.Change.Actions[0])
		if change.Change.Actions.Replace() {
			actions[label] = "replace"
		}
	}
	return actions
}

// destroys lists what counts towards "to destroy", records included.
func (p savedPlan) destroys() []string {
	var addresses []string
	for _, change := range p.ResourceChanges {
		if change.Change.Actions.Delete() || change.Change.Actions.Replace() {
			addresses = append(addresses, change.Address)
		}
	}
	return addresses
}

// records lists the records that a call keeps once the plan is applied, by their shortest address inside it.
func (p savedPlan) records(call string) []string {
	var addresses []string
	for _, change := range p.ResourceChanges {
		if change.Type == "terraform_data" && strings.HasPrefix(change.Address, "module."+call+".") && !change.Change.Actions.Delete() {
			addresses = append(addresses, strings.NewReplacer("module."+call+".", "", "module.", "", "terraform_data.", "").Replace(change.Address))
		}
	}
	return addresses
}

// plannedOutput decodes the part of an output that is known at plan.
func plannedOutput[T any](t testing.TB, p savedPlan, name string) (value T) {
	t.Helper()
	require.Contains(t, p.OutputChanges, name)
	text, err := json.Marshal(p.OutputChanges[name].After)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &value))
	return value
}

// output decodes an output, or all of them if the name is empty.
func output[T any](s *stack, name string) (value T) {
	s.t.Helper()
	text, err := terraform.OutputJsonE(s.t, s.Options(), name)
	require.NoError(s.t, err)
	assert.NotContains(s.t, text, example.Canary, "a secret is in an output")
	require.NoError(s.t, json.Unmarshal([]byte(text), &value))
	return value
}
