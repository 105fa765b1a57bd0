package test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestTheStandInRefusesATemplateThatItCannotVouchFor(t *testing.T) {
	t.Parallel()
	azure := startAzure(t, fakearm.Options{})
	for says, resource := range map[string]string{
		"cannot evaluate": `{"name": "[guid('a', 'b')]"}`,
		"inner scope":     `{"type": "Microsoft.Resources/deployments", "properties": {"mode": "Incremental", "template": {}}}`,
	} {
		status, text := askStandIn(t, azure, http.MethodPost, "/subscriptions/a/providers/Microsoft.Resources/deployments/a/validate",
			`{"properties": {"mode": "Incremental", "template": {"resources": [`+resource+`]}}}`)
		assert.Equal(t, http.StatusBadRequest, status)
		assert.Contains(t, text, says)
	}
}

func TestTheStandInRunsNoCommandWithoutATokenForTheCluster(t *testing.T) {
	t.Parallel()
	azure := startAzure(t, fakearm.Options{})
	status, text := askStandIn(t, azure, http.MethodPost, fakearm.ClusterID("aks")+"/runCommand", `{"command": "kubectl get nodes"}`)
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, text, "MissingAADClusterToken")
}
