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
		answer, err := azure.Client().Post(
			azure.URL()+"/subscriptions/a/providers/Microsoft.Resources/deployments/a/validate", "application/json",
			strings.NewReader(`{"properties": {"mode": "Incremental", "template": {"resources": [`+resource+`]}}}`),
		)
		require.NoError(t, err)
		text, err := io.ReadAll(answer.Body)
		require.NoError(t, errors.Join(err, answer.Body.Close()))
		assert.Equal(t, http.StatusBadRequest, answer.StatusCode)
		assert.Contains(t, string(text), says)
	}
}
