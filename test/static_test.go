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
			if !testing.Short() {
				s.run("init", "-backend=false", "-plugin-dir="+s.Terraform.Mirror)
			}
			s.init() // drops the checksums, which validate would work out again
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
			needsProviderOf(t, folder)
			s := open(t, folder)
			if folder == "modules/backup" && !strings.Contains(s.Terraform.Registry, "opentofu") {
				// The two other ways that docs/mocks.md offers on Terraform.
				_, run, _ := strings.Cut(s.read("tests/install.tftest.hcl"), `run "protects_the_cluster" {`)
				s.write("tests/shipped.tftest.hcl", "mock_provider \"azurerm\" { source = \"./mocks\" }\nrun \"apply\" {"+run)
				s.write("tests/plain.tftest.hcl", "mock_provider \"azurerm\" {}\nrun \"plan\" {\n  command = plan"+run)
			}
			s.init()
			assert.Regexp(t, `Success! [1-9]\d* passed, 0 failed`, s.run("test"))
		})
	}
}

func TestAnAliasedProviderCanBePassedToEveryModule(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.write("alias.tf", "provider \"azurerm\" {\n  alias = \"other\"\n  features {}\n}\n")
	s.call(everyModule(t, args{"providers": "{ azurerm = azurerm.other }"}))
	assert.NotContains(t, s.run("validate"), "Warning:")
}

func TestOnlyInputsThatReportUnknownFieldsAreLooselyTyped(t *testing.T) {
	t.Parallel()
	var loose []string
	exact := map[string]bool{"objects": true} // internal/fields compares any object with its typed copy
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
