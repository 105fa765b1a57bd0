package test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

func TestEveryFileIsFormatted(t *testing.T) {
	t.Parallel()
	fixtures, err := filepath.Abs("fixtures")
	require.NoError(t, err)
	s := open(t, ".")
	output, err := s.try("fmt", "-check", "-recursive", ".", fixtures)
	assert.NoError(t, err, output)
}

func TestEveryModuleAndExampleValidates(t *testing.T) {
	t.Parallel()
	folders, err := workspace.Modules()
	require.NoError(t, err)
	require.Contains(t, folders, ".")
	for _, folder := range folders {
		parallel(t, folder, func(t *testing.T) {
			if strings.HasPrefix(folder, "examples/") || strings.HasPrefix(folder, "modules/internal/") {
				skipIfShort(t)
			}
			needsProviderOf(t, folder)
			s := open(t, folder)
			// An example's providers are resolved when it is applied.
			if !testing.Short() && !strings.HasPrefix(folder, "examples/") {
				s.run("init", "-backend=false", "-plugin-dir="+s.Terraform.Mirror)
			}
			s.init() // drops the checksums, which validate would work out again
			s.startProvider()
			assert.NotContains(t, s.run("validate"), "Warning:")
			if !strings.HasPrefix(folder, "modules/internal/") {
				assert.FileExists(t, filepath.Join(s.Dir, "README.md"))
			}
		})
	}
}

// publicModules lists the folders that users call.
func publicModules(t *testing.T) []string {
	t.Helper()
	folders, err := workspace.Modules()
	require.NoError(t, err)
	return slices.DeleteFunc(folders, func(folder string) bool { return folder != "." && filepath.Dir(folder) != "modules" })
}

func TestEveryModulePassesItsNativeTest(t *testing.T) {
	t.Parallel()
	for _, folder := range publicModules(t) {
		parallel(t, folder, func(t *testing.T) {
			if folder == "modules/azureml" || folder == multiClusterModule {
				skipIfShort(t)
			}
			needsProviderOf(t, folder)
			s := open(t, folder)
			if folder == "modules/backup" && !testing.Short() && !strings.Contains(s.Terraform.Registry, "opentofu") {
				// The two other ways that docs/mocks.md offers on Terraform.
				_, runs, _ := strings.Cut(s.read("tests/install.tftest.hcl"), "\nvariables {")
				s.write("tests/shipped.tftest.hcl", "mock_provider \"azurerm\" { source = \"./mocks\" }\nvariables {"+runs)
				s.write("tests/plain.tftest.hcl", "mock_provider \"azurerm\" {}\nvariables {"+strings.Replace(runs, `cluster" {`, `cluster" {`+"\n  command = plan", 1))
			}
			s.init()
			s.startProvider()
			assert.Regexp(t, `Success! [1-9]\d* passed, 0 failed`, s.run("test"))
		})
	}
}

func TestAnAliasedProviderCanBePassedToEveryModule(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.write("alias.tf", "provider \"azurerm\" {\n  alias = \"other\"\n  features {}\n}\n")
	aliased := args{"providers": "{ azurerm = azurerm.other }"}
	all := everyModule(t, aliased)
	all["configuration"] = syncing(aliased)
	s.call(all)
	assert.NotContains(t, s.run("validate"), "Warning:")
}

func TestOnlyInputsThatReportUnknownFieldsAreLooselyTyped(t *testing.T) {
	t.Parallel()
	var loose []string

	// internal/fields compares any objects with their typed copies, and kustomizations is typed as a field of configurations.
	exact := map[string]bool{"objects": true, "kustomizations": true}
	for _, v := range variableBlocks(t) {
		require.Contains(t, v.Body.Attributes, "type", v.DefRange())
		if slices.ContainsFunc(v.Body.Attributes["type"].Expr.Variables(), func(word hcl.Traversal) bool { return word.RootName() == "any" }) {
			assert.NotContains(t, v.DefRange().Filename, "-types/")
			loose = append(loose, v.Labels[0])
		} else if strings.Contains(v.DefRange().Filename, "-types/") {
			exact[v.Labels[0]] = true
		}
	}
	require.NotEmpty(t, loose)
	for _, name := range loose {
		assert.True(t, exact[name], "no *-types module declares %s", name)
	}
}

// variableBlocks returns every variable of every module and example.
func variableBlocks(t *testing.T) []*hclsyntax.Block {
	t.Helper()
	files, err := workspace.ProductFiles()
	require.NoError(t, err)
	var variables []*hclsyntax.Block
	for _, file := range files {
		if filepath.Ext(file) == ".tf" {
			variables = append(variables, blocks(parse(t, file), "variable")...)
		}
	}
	require.NotEmpty(t, variables)
	return variables
}
