package test

import (
	"bufio"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/relay"
)

// Add a type here when a module, an example or a test starts to use it.
var providerRelay = relay.Relay{Types: strings.Fields(`
	azurerm_client_config azurerm_data_protection_backup_instance_kubernetes_cluster azurerm_data_protection_backup_policy_kubernetes_cluster
	azurerm_federated_identity_credential azurerm_key_vault_secret azurerm_kubernetes_cluster azurerm_kubernetes_cluster_deployment_safeguard
	azurerm_kubernetes_cluster_extension azurerm_kubernetes_cluster_node_pool azurerm_kubernetes_cluster_trusted_access_role_binding
	azurerm_kubernetes_flux_configuration azurerm_monitor_scheduled_query_rules_alert_v2 azurerm_resource_group azurerm_role_assignment azurerm_subscription_template_deployment
	azurerm_user_assigned_identity azurerm_data_protection_backup_vault azurerm_role_definition
`)}

var socketInAddress = regexp.MustCompile(`"String":"([^"]+)"`)

// startProvider starts the provider once for all of a stack's commands. Terraform
// would start it several times in each. It uses os/exec, because Terratest waits for what it runs.
func (s *stack) startProvider() {
	s.t.Helper()
	builds, err := filepath.Glob(filepath.Join(s.Terraform.Mirror, s.Terraform.Registry, "hashicorp/azurerm/*/*/terraform-provider-azurerm*"))
	require.NoError(s.t, err)
	require.Len(s.t, builds, 1)

	provider := s.Command(s.t.Context(), builds[0], "-debuggable")
	provider.Cancel = func() error { return provider.Process.Kill() }
	sockets := socketDir(s.t)
	provider.Env = append(provider.Env, "PLUGIN_UNIX_SOCKET_DIR="+sockets)
	stdout, err := provider.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, provider.Start())
	s.t.Cleanup(func() { _ = provider.Wait() }) // it ends by being killed

	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS="); found {
			direct, relayed := socketInAddress.FindStringSubmatch(address)[1], filepath.Join(sockets, "relay")
			stop, err := providerRelay.Serve(relayed, direct)
			require.NoError(s.t, err)
			s.t.Cleanup(func() { require.NoError(s.t, stop()) })
			s.Env["TF_REATTACH_PROVIDERS"] = strings.NewReplacer("'", "", direct, relayed, "registry.terraform.io", s.Terraform.Registry).Replace(address)
			return
		}
	}
	s.t.Fatal("the provider did not say where it listens")
}

// socketDir is shorter than t.TempDir, since a socket's path has about 100 bytes.
func socketDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "provider-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return dir
}
