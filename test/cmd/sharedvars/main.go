// Command sharedvars copies the root's variables into the submodules that take
// the same inputs, since Terraform cannot share a variable block. It also copies
// the exact type of each input of type any into its module's README. With -check
// it changes nothing and fails if a copy is stale.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

const header = "# Generated from the root module's variables.tf by \"make pre-commit\". Do not edit.\n"

type share struct {
	variables []string
	validates bool // false where the module calls the root, which validates for it
}

func main() {
	log.SetFlags(0)
	check := flag.Bool("check", false, "fail if a copy is stale")
	flag.Parse()

	common := []string{"release", "deployments_enabled", "configuration_settings", "configuration_protected_settings", "timeouts", "prevent_replacement", "adopting", "checks"}
	ready := share{variables: append([]string{"cluster_id", "upgrade"}, common...)}
	many := share{variables: append([]string{"name", "extension_type", "namespaces", "plan"}, common...), validates: true}
	configuration := share{variables: []string{"cluster_id", "prevent_replacement", "adopting", "checks"}, validates: true}

	for module, s := range map[string]share{"argocd": ready, "azureml": ready, "backup": ready, "dapr": ready, "flux": ready, "flux-configuration": configuration, "multi-cluster": many} {
		text, err := s.render()
		if err == nil {
			err = sync(filepath.Join("modules", module, "variables_shared.tf"), text, *check)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	for folder, inputs := range typesOf {
		readme := filepath.Join(folder, "README.md")
		text, err := withTypes(readme, inputs)
		if err == nil {
			err = sync(readme, text, *check)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func sync(path string, want []byte, check bool) error {
	if !check {
		return os.WriteFile(path, want, 0o644)
	}
	have, err := os.ReadFile(path)
	if err == nil && !bytes.Equal(have, want) {
		return fmt.Errorf("%s is stale: run make pre-commit", path)
	}
	return err
}

func (s share) render() ([]byte, error) {
	root, err := parse("variables.tf")
	if err != nil {
		return nil, err
	}

	text := []byte(header)
	for _, variable := range root.Body().Blocks() {
		name := variable.Labels()[0]
		if !slices.Contains(s.variables, name) {
			continue
		}
		block := variable.BuildTokens(nil).Bytes()
		if attributes, _, found := bytes.Cut(block, []byte("\n  validation {")); found && !s.validates {
			block = slices.Concat(attributes, []byte("}\n"))
		}
		text = append(append(text, '\n'), block...)
	}
	return hclwrite.Format(text), nil
}

func parse(path string) (*hclwrite.File, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, diagnostics := hclwrite.ParseConfig(source, path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	return file, nil
}
