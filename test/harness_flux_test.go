package test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func fromApp(fields string) args {
	return args{"key_vault_credentials": fmt.Sprintf(`{ key_vault_id = %q, github_app = { %s } }`, example.KeyVaultID, fields)}
}

var publicGit = fromGit(`url = "https://example.com/a"`)

const configurationPage = "modules/flux-configuration/README.md"

// syncing is a call to modules/flux-configuration named apps, from an OCI source unless it says otherwise.
func syncing(more args) args {
	return ready("flux-configuration", "aks", args{"name": `"apps"`, "kustomizations": "{ all = {} }"}.with(tagged(`"1.0.0"`)).with(more))
}

func tagged(tag string) args {
	return args{"oci": `{ url = "oci://example.com/apps", tag = ` + tag + " }"}
}

func fromGit(fields string) args { return args{"oci": "", "git": "{ " + fields + " }"} }

func fromVault(field, version string) args {
	return args{"key_vault_credentials": fmt.Sprintf(`{ key_vault_id = %q, %s = { name = "git", version = %s } }`, example.KeyVaultID, field, version)}
}

var (
	overHTTPS   = fromGit(`url = "https://example.com/a", https_user = "git"`)
	unreachable = args{"oci": `{ url = "oci://example.invalid/apps" }`}
)

// configurationWrites takes the writes, and gives those to Flux configurations as "DELETE", "placeholder" or the properties' JSON.
func (s *stack) configurationWrites() []string {
	s.t.Helper()
	writes := []string{}
	for _, request := range matching(s.azure.TakeWrites(), "/fluxConfigurations/") {
		switch {
		case request.Method == http.MethodDelete:
			writes = append(writes, request.Method)
		case strings.Contains(string(request.Body), "placeholder"):
			assert.Contains(s.t, string(request.Body), `"suspend":true`)
			writes = append(writes, "placeholder")
		default:
			writes = append(writes, string(body[properties[json.RawMessage]](s.t, request).Properties))
		}
	}
	return writes
}

// sends asserts that Azure got one write for each part, holding that part.
func (s *stack) sends(parts ...string) {
	s.t.Helper()
	writes := s.configurationWrites()
	require.Len(s.t, writes, len(parts))
	for i, part := range parts {
		assert.Contains(s.t, writes[i], part)
	}
}

// holdsNoSecret asserts that no trace of a secret, plain or encoded, is where Terraform or a deployment keeps things.
func (s *stack) holdsNoSecret(plan tfjson.Plan, secrets ...string) {
	s.t.Helper()
	for place, text := range map[string]string{"state": s.read("terraform.tfstate"), "plan": jsonText(s.t, plan), "history": s.azure.DeploymentHistory()} {
		assert.NotContains(s.t, text, example.Canary, place)
		for _, secret := range secrets {
			assert.NotContains(s.t, text, encoded(secret), place)
		}
	}
}

const configurationDiffers = "differs from the call, and only deleting it could change that"

const knownHosts = "example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHh4"

// pruning is a configuration with garbage collection on, and the given fields besides.
func pruning(fields string) string {
	return `{ git = { url = "https://example.com/a" }, kustomizations = { all = { garbage_collection_enabled = true } }, ` + fields + ` }`
}

func fluxWith(cluster, configurations string, more args) args {
	return ready("flux", cluster, args{"configurations": configurations}).with(more)
}

// appsID is the ID of the configuration named apps.
func appsID(cluster string) string {
	return fakearm.ClusterID(cluster) + "/providers/Microsoft.KubernetesConfiguration/fluxConfigurations/apps"
}
