// Package test proves the module. Only the tests named TestAzure… can reach
// Azure; every other talks to loopback.
package test

import (
	"flag"
	"log"
	"os"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/armengine"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// azureEnv holds the caller's Azure settings, which only the live tests get back.
var azureEnv map[string]string

func TestMain(m *testing.M) {
	var err error
	if azureEnv, err = workspace.TakeAzureEnv(); err != nil {
		log.Fatal(err)
	}

	// These are defaults: m.Run parses the command line over them. Many tests
	// spend their time in the provider's fixed waits, so more run than there are cores.
	for name, value := range map[string]string{
		"test.parallel":    strconv.Itoa(4 * runtime.GOMAXPROCS(0)),
		"rapid.seed":       "1",
		"rapid.checks":     "2", // each is a plan of many cases, or a whole history
		"rapid.nofailfile": "true",
	} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(m.Run())
}

var resolveTools = sync.OnceValues(func() (toolchain.Terraform, error) { return toolchain.Resolve("PIN_AZURERM") })

func tools(t testing.TB) toolchain.Terraform {
	t.Helper()
	tf, err := resolveTools()
	require.NoError(t, err)
	return tf
}

var (
	useEngine   = flag.Bool("engine", false, "hand every deployment to Microsoft's engine")
	startEngine = sync.OnceValues(armengine.Start)
)

func engine(t testing.TB) *armengine.Engine {
	t.Helper()
	started, err := startEngine()
	require.NoError(t, err)
	return started
}

// skipIfShort marks a test that widens what the gate already shows.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("outside the gate: run without -short")
	}
}

// parallel runs a subtest beside its siblings.
func parallel(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t)
	})
}

// read returns a file by its path in the repository.
func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile("../" + path)
	require.NoError(t, err)
	return string(text)
}
