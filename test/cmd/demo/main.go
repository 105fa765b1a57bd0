// Command demo applies and destroys one example against the local stand-in for Azure. It upgrades the minimal one in between.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: demo EXAMPLE")
	}
	if err := demo(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func demo(name string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	names, err := workspace.Examples()
	if err != nil {
		return err
	}
	if !slices.Contains(names, name) {
		return fmt.Errorf("there is no example %q: choose one of %s", name, strings.Join(names, ", "))
	}
	if _, err := workspace.TakeAzureEnv(); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	azure, err := fakearm.Start(scratch, fakearm.Options{})
	if err != nil {
		return err
	}
	defer azure.Close()

	tf, err := toolchain.Resolve("PIN_AZURERM")
	if err != nil {
		return err
	}
	w, err := workspace.New(tf, scratch, filepath.Join("examples", name))
	if err != nil {
		return err
	}
	if err := example.Prepare(name, azure, w); err != nil {
		return err
	}
	fmt.Printf("Running examples/%s with the real azurerm provider %s against a local stand-in for Azure.\nNothing is sent to Azure, and the IDs and versions below are made up.\n", name, tf.Providers["azurerm"])
	return show(ctx, w, azure, name == "minimal")
}

// show does without Terratest, which needs a running test and logs each command to standard output.
func show(ctx context.Context, w *workspace.Workspace, azure *fakearm.Server, upgrades bool) error {
	if err := w.LinkProviders(); err != nil {
		return err
	}
	if _, err := w.RunInterruptibly(ctx, "get", "-no-color"); err != nil {
		return err
	}
	if err := apply(ctx, w, azure); err != nil {
		return err
	}
	if upgrades {
		const edit = `release = { extension_version = "1.25.0" }`
		fmt.Printf("\n== Upgrade, by adding one line to the call\n%s\n", edit)
		if err := w.Write("main_override.tf", `module "flux" { `+edit+" }\n"); err != nil {
			return err
		}
		if err := apply(ctx, w, azure); err != nil {
			return err
		}
	}

	fmt.Println("\n== Destroy")
	if _, err := w.RunInterruptibly(ctx, "destroy", "-no-color", "-auto-approve"); err != nil {
		return err
	}
	return printWrites(azure)
}

func apply(ctx context.Context, w *workspace.Workspace, azure *fakearm.Server) error {
	for _, step := range []struct {
		title string
		args  []string
	}{
		{"Plan", []string{"plan", "-no-color", "-out=demo.tfplan"}},
		{"Apply, and the outputs", []string{"apply", "-no-color", "demo.tfplan"}},
	} {
		output, err := w.RunInterruptibly(ctx, step.args...)
		fmt.Printf("\n== %s\n%s", step.title, output)
		if err != nil {
			return err
		}
	}
	fmt.Println("\n== What Azure would receive")
	return printWrites(azure)
}

func printWrites(azure *fakearm.Server) error {
	for _, request := range azure.TakeWrites() {
		fmt.Println(request.Method, request.Path)
		// A deployment's body holds secrets, and the write that it makes comes next.
		if len(request.Body) == 0 || strings.Contains(request.Path, "/Microsoft.Resources/deployments/") {
			continue
		}
		body, err := withoutProtectedSettings(request.Body)
		if err != nil {
			return err
		}
		var indented bytes.Buffer
		if err := json.Indent(&indented, body, "", "  "); err != nil {
			return err
		}
		fmt.Println(indented.String())
	}
	return nil
}

func withoutProtectedSettings(body json.RawMessage) (json.RawMessage, error) {
	var sent struct {
		Properties struct {
			Protected json.RawMessage `json:"configurationProtectedSettings"`
		} `json:"properties"`
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return nil, err
	}
	if protected := sent.Properties.Protected; bytes.ContainsRune(protected, ':') {
		return bytes.ReplaceAll(body, protected, []byte(`"(withheld)"`)), nil
	}
	return body, nil
}
