package test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gruntwork-io/terratest/modules/retry"
	"github.com/gruntwork-io/terratest/modules/shell"
	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/hashicorp/go-version"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

const extensionAddress = "azurerm_kubernetes_cluster_extension.this"

// stack is a root module with a stand-in of its own. Every command that it runs
// fails the test if it prints example.Canary, which all test secrets contain.
type stack struct {
	*workspace.Workspace
	t       testing.TB
	azure   *fakearm.Server
	modules string // the calls that have been initialised
	kind    string // the row of the manual's table of addresses that its commands get, if not the root's
}

func startAzure(t testing.TB, options fakearm.Options) *fakearm.Server {
	t.Helper()
	if *useEngine {
		options.Engine = engine(t)
	}
	azure, err := fakearm.Start(t.TempDir(), options)
	if errors.Is(err, fakearm.ErrUnsupported) {
		fmt.Fprintf(os.Stderr, "skipping %s: %v\n", t.Name(), err)
		t.Skip(err)
	}
	require.NoError(t, err)
	t.Cleanup(func() {
		azure.Close()
		assert.Empty(t, azure.Escapes(), "requests for hosts other than the stand-in")
		assert.Zero(t, azure.PendingFaults(), "injected faults that no request met")
	})
	return azure
}

// tuning saves CPU. Short runs spend much of theirs on garbage collection, and the tests already keep every core busy.
var tuning = map[string]string{"GOGC": "800", "GOMAXPROCS": "1"}

// open returns a folder of a scratch copy of the product, with no stand-in.
func open(t testing.TB, dir string) *stack {
	t.Helper()
	w, err := workspace.New(tools(t), t.TempDir(), dir)
	require.NoError(t, err)
	w.AddEnv(tuning)
	return &stack{Workspace: w, t: t}
}

// openEmpty returns a folder with no product near it.
func openEmpty(t testing.TB) *stack {
	t.Helper()
	w, err := workspace.Open(tools(t), t.TempDir())
	require.NoError(t, err)
	w.AddEnv(tuning)
	return &stack{Workspace: w, t: t}
}

// newStack returns an empty root module beside the product. Fill it with call.
func newStack(t testing.TB, options fakearm.Options) *stack {
	t.Helper()
	s := open(t, "caller")
	s.connect(options)
	s.startProvider()
	return s
}

// connect gives an empty folder a provider block and a stand-in.
func (s *stack) connect(options fakearm.Options) {
	s.t.Helper()
	s.azure = startAzure(s.t, options)
	s.AddEnv(s.azure.Env())
	s.write("provider.tf", "provider \"azurerm\" {\n  features {}\n}\n")
}

func newExample(t testing.TB, name string, options fakearm.Options) *stack {
	t.Helper()
	needsProviderOf(t, filepath.Join("examples", name))
	s := open(t, filepath.Join("examples", name))
	s.azure = startAzure(t, options)
	require.NoError(t, example.Prepare(name, s.azure, s.Workspace))
	s.startProvider()
	s.init()
	return s
}

func (s *stack) isOpenTofu() bool { return strings.Contains(s.Terraform.Registry, "opentofu") }

// needsProviderOf skips a test when the azurerm under test is below the floor that a folder states.
func needsProviderOf(t testing.TB, dir string) {
	t.Helper()
	if floor, ok := providerFits(t, dir); !ok {
		t.Skipf("%s needs azurerm %s, and this run uses %s", dir, floor, tools(t).Providers["azurerm"])
	}
}

// includes says whether a test of several modules can take in a folder. If not, it reports a skipped subtest.
func includes(t *testing.T, dir string) (fits bool) {
	t.Helper()
	if _, fits = providerFits(t, dir); !fits {
		t.Run(dir, func(t *testing.T) { needsProviderOf(t, dir) })
	}
	return fits
}

func providerFits(t testing.TB, dir string) (constraint string, fits bool) {
	t.Helper()
	for _, required := range blocks(blocks(parse(t, filepath.Join(dir, "providers.tf")), "terraform")[0].Body, "required_providers") {
		azurerm, diagnostics := required.Body.Attributes["azurerm"].Expr.Value(nil)
		require.Empty(t, diagnostics)
		constraint = azurerm.GetAttr("version").AsString()
		return constraint, version.MustConstraints(version.NewConstraint(constraint)).Check(version.Must(version.NewVersion(tools(t).Providers["azurerm"])))
	}
	return "", true
}

func (s *stack) write(name, text string) {
	s.t.Helper()
	require.NoError(s.t, s.Write(name, text))
}

func (s *stack) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.Dir, name))
	require.NoError(s.t, err)
	return string(text)
}

func (s *stack) init() {
	s.t.Helper()
	require.NoError(s.t, s.LinkProviders())
	s.run("get")
}

// try runs a command and returns all that it printed, with Terraform's line wrapping undone.
func (s *stack) try(command string, args ...string) (string, error) {
	s.t.Helper()
	output, err := terraform.RunTerraformCommandE(s.t, s.Options(), append([]string{command, "-no-color"}, args...)...)

	// Terratest mixes the two streams line by line, which can put part of the plan inside an error message.
	if fatal, ok := errors.AsType[retry.FatalError](err); ok {
		if failed, ok := errors.AsType[*shell.ErrWithCmdOutput](fatal.Underlying); ok {
			output = failed.Output.Stdout() + "\n" + failed.Output.Stderr()
		}
	}
	assert.NotContains(s.t, output, example.Canary, "a secret was printed")

	if command == "apply" {
		waitForTheNextSecond()
	}
	return unwrap(output), err
}

// The modules tell one plan from the next by its time, in whole seconds. Only a provider that is already running is that quick.
func waitForTheNextSecond() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
}

func unwrap(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *stack) run(command string, args ...string) string {
	s.t.Helper()
	output, err := s.try(command, args...)
	require.NoError(s.t, err)
	return output
}

func (s *stack) fails(command string, args ...string) string {
	s.t.Helper()
	output, err := s.try(command, args...)
	require.Error(s.t, err, output)
	return output
}

func (s *stack) apply(flags ...string) string {
	s.t.Helper()
	return s.run("apply", append(flags, "-auto-approve")...)
}

func (s *stack) destroy() {
	s.t.Helper()
	s.run("destroy", "-auto-approve")
}

// refuses asserts that an apply fails with each of the messages, and sends nothing.
func (s *stack) refuses(messages ...string) string {
	s.t.Helper()
	return s.refusesWith(nil, messages...)
}

func (s *stack) refusesWith(flags []string, messages ...string) string {
	s.t.Helper()
	s.azure.TakeRequests()
	refusal := s.fails("apply", append(flags, "-auto-approve")...)
	for _, message := range messages {
		assert.Contains(s.t, refusal, message)
	}
	assert.Empty(s.t, summary(s.azure.TakeWrites()))
	return refusal
}

// stops asserts that an apply fails with each of the messages, and that its deployments write nothing.
func (s *stack) stops(messages ...string) string {
	s.t.Helper()
	s.azure.TakeRequests()
	failure := s.fails("apply", "-auto-approve")
	for _, message := range messages {
		assert.Contains(s.t, failure, message)
	}
	for _, line := range summary(s.azure.TakeWrites()) {
		assert.Regexp(s.t, `^(PATCH|\w+ deployments/)`, line)
	}
	return failure
}

// plansNothing asserts an empty plan without a warning.
func (s *stack) plansNothing() {
	s.t.Helper()
	output, err := s.try("plan", "-detailed-exitcode")
	require.NoError(s.t, err, output)
	assert.NotContains(s.t, output, "Warning:")
}
