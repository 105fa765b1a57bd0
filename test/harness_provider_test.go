package test

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// startProvider starts the provider once for all of a stack's commands. Terraform
// would start it several times in each. It uses os/exec, because Terratest waits for what it runs.
func (s *stack) startProvider() {
	s.t.Helper()
	builds, err := filepath.Glob(filepath.Join(s.Terraform.Mirror, s.Terraform.Registry, "hashicorp/azurerm/*/*/terraform-provider-azurerm*"))
	require.NoError(s.t, err)
	require.Len(s.t, builds, 1)

	provider := s.Command(s.t.Context(), builds[0], "-debuggable")
	provider.Cancel = func() error { return provider.Process.Kill() }
	provider.Env = append(provider.Env, "PLUGIN_UNIX_SOCKET_DIR="+socketDir(s.t))
	stdout, err := provider.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, provider.Start())
	s.t.Cleanup(func() { _ = provider.Wait() }) // it ends by being killed

	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS="); found {
			s.Env["TF_REATTACH_PROVIDERS"] = strings.Replace(strings.Trim(address, "'"), "registry.terraform.io", s.Terraform.Registry, 1)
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
