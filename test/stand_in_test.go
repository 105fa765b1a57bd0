package test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestTheStandInRefusesATemplateThatItCannotVouchFor(t *testing.T) {
	t.Parallel()
	azure := startAzure(t, fakearm.Options{})
	for says, resource := range map[string]string{
		"cannot evaluate": `{"name": "[guid('a', 'b')]"}`,
		"inner scope":     `{"type": "Microsoft.Resources/deployments", "properties": {"mode": "Incremental", "template": {}}}`,
	} {
		status, text := post(t, azure, "/subscriptions/a/providers/Microsoft.Resources/deployments/a/validate",
			`{"properties": {"mode": "Incremental", "template": {"resources": [`+resource+`]}}}`)
		assert.Equal(t, http.StatusBadRequest, status)
		assert.Contains(t, text, says)
	}
}

func TestTheStandInRunsNoCommandWithoutATokenForTheCluster(t *testing.T) {
	t.Parallel()
	azure := startAzure(t, fakearm.Options{})
	status, text := post(t, azure, fakearm.ClusterID("aks")+"/runCommand", `{"command": "kubectl get nodes"}`)
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, text, "MissingAADClusterToken")
}

func post(t *testing.T, azure *fakearm.Server, path, body string) (status int, answer string) {
	t.Helper()
	response, err := azure.Client().Post(azure.URL()+path, "application/json", strings.NewReader(body))
	require.NoError(t, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(t, errors.Join(err, response.Body.Close()))
	return response.StatusCode, string(text)
}
