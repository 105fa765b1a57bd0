// Package workspace runs Terraform on a scratch copy of the module, so that
// nothing is written to the checkout.
package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gruntwork-io/terratest/modules/logger"
	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/gruntwork-io/terratest/modules/testing"
	tfjson "github.com/hashicorp/terraform-json"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
)

// Workspace is one root module, ready to be initialised.
type Workspace struct {
	Terraform toolchain.Terraform
	Dir       string
	Env       map[string]string // added to the process's environment
}

// New copies the product into scratch and opens its folder dir, which may be new.
func New(tf toolchain.Terraform, scratch, dir string) (*Workspace, error) {
	if err := CopyProduct(scratch); err != nil {
		return nil, err
	}
	return Open(tf, filepath.Join(scratch, dir))
}

// Open uses dir as it is, and creates it if need be.
func Open(tf toolchain.Terraform, dir string) (*Workspace, error) {
	w := &Workspace{Terraform: tf, Dir: dir, Env: map[string]string{
		"CHECKPOINT_DISABLE": "1",
		"TF_CLI_CONFIG_FILE": filepath.Join(dir, "empty.tfrc"),
		"TF_IN_AUTOMATION":   "1",
		"TF_INPUT":           "0",
	}}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	return w, w.Write("empty.tfrc", "")
}

// Write puts a file into the workspace.
func (w *Workspace) Write(name, text string) error {
	return os.WriteFile(filepath.Join(w.Dir, name), []byte(text), 0o600)
}

// SetVariables writes the values as a file that every command loads. Unlike
// -var, that keeps them out of logs and needs no escaping.
func SetVariables[T any](w *Workspace, variables T) error {
	text, err := json.Marshal(variables)
	if err != nil {
		return err
	}
	return w.Write("terraform.tfvars.json", string(text))
}

// LinkProviders does the providers' part of "terraform init" from the local mirror, but
// without checksums: each costs a pass over the provider's 370 MB, in every later
// command too. "terraform get" does the rest.
func (w *Workspace) LinkProviders() error {
	installed := filepath.Join(w.Dir, ".terraform", "providers")
	if err := os.RemoveAll(installed); err != nil {
		return err
	}
	var lock strings.Builder
	for provider, version := range w.Terraform.Providers {
		address := w.Terraform.Registry + "/hashicorp/" + provider
		fmt.Fprintf(&lock, "provider %q {\n  version = %q\n}\n", address, version)

		build := filepath.Join(address, version, runtime.GOOS+"_"+runtime.GOARCH)
		if err := os.MkdirAll(filepath.Dir(filepath.Join(installed, build)), 0o755); err != nil {
			return err
		}
		if err := os.Symlink(filepath.Join(w.Terraform.Mirror, build), filepath.Join(installed, build)); err != nil {
			return err
		}
	}
	return w.Write(".terraform.lock.hcl", lock.String())
}

// Options are for Terratest, which runs Terraform wherever it can. They are
// fresh each time, because its helpers leave a plan's path in them.
func (w *Workspace) Options() *terraform.Options {
	return &terraform.Options{TerraformBinary: w.Terraform.Binary, TerraformDir: w.Dir, EnvVars: w.Env, Logger: logger.Discard, NoColor: true}
}

// ShowPlan reads a saved plan.
func (w *Workspace) ShowPlan(t testing.TestingT, file string) (tfjson.Plan, error) {
	options := w.Options()
	options.PlanFilePath = file
	plan, err := terraform.ShowWithStructE(t, options)
	if err != nil {
		return tfjson.Plan{}, err
	}
	return plan.RawPlan, nil
}

// Command prepares a program to run in the workspace. When ctx ends it is
// interrupted, so that Terraform can save its state, and killed a minute later.
func (w *Workspace) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = w.Dir
	command.Env = command.Environ()
	for name, value := range w.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = time.Minute
	return command
}

// RunInterruptibly runs Terraform until ctx ends, and returns its standard output.
// Terratest takes no context, so it cannot stop an apply in time to clean up.
func (w *Workspace) RunInterruptibly(ctx context.Context, args ...string) (string, error) {
	var stderr strings.Builder
	command := w.Command(ctx, w.Terraform.Binary, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return string(stdout), fmt.Errorf("terraform %s: %w\n%s", args[0], err, stderr.String())
	}
	return string(stdout), nil
}

// AddEnv adds to the environment of every command.
func (w *Workspace) AddEnv(env map[string]string) { maps.Copy(w.Env, env) }

// TakeAzureEnv removes from this process, and returns, every variable that
// could steer Terraform or sign it in to a real subscription.
func TakeAzureEnv() (map[string]string, error) {
	taken := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		prefix, _, _ := strings.Cut(name, "_")
		if name == "ARM_FIVEPOINTZERO_BETA" || (prefix != "ARM" && prefix != "AZURE" && prefix != "TF") {
			continue
		}
		taken[name] = value
		if err := os.Unsetenv(name); err != nil {
			return nil, err
		}
	}
	return taken, nil
}
