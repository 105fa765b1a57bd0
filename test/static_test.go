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
			if folder != "." && filepath.Dir(folder) != "modules" {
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
			if strings.Count(folder, "/") < 2 {
				assert.FileExists(t, filepath.Join(s.Dir, "README.md"))
			}
		})
	}
}

// isUnknownTest recognises can([…, true][1]).
func isUnknownTest(node hclsyntax.Node) bool {
	call, ok := node.(*hclsyntax.FunctionCallExpr)
	if !ok || call.Name != "can" {
		return false
	}
	indexed, ok := call.Args[0].(*hclsyntax.RelativeTraversalExpr)
	if ok {
		_, ok = indexed.Source.(*hclsyntax.TupleConsExpr)
	}
	return ok
}

// wholeBodies counts the tests that are all that a name stands for, once or for each element.
func wholeBodies(expression hclsyntax.Expression) (count int) {
	switch e := expression.(type) {
	case *hclsyntax.ForExpr:
		return wholeBodies(e.ValExpr)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			count += wholeBodies(item.ValueExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "nonsensitive" {
			return wholeBodies(e.Args[0])
		}
		if isUnknownTest(e) {
			return 1
		}
	}
	return count
}

func unknownTestsIn(node hclsyntax.Node) (count int) {
	_ = hclsyntax.VisitAll(node, func(inner hclsyntax.Node) hcl.Diagnostics { // the visitor has no diagnostics
		if isUnknownTest(inner) {
			count++
		}
		return nil
	})
	return count
}

func TestEachTestForAnUnknownValueIsTheWholeBodyOfANameInUnknownsTf(t *testing.T) {
	t.Parallel()
	var tests int
	for _, file := range hclFiles(t) {
		var inPlace int
		for _, block := range parse(t, file).Blocks {
			switch {
			case block.Type == "variable":
				inPlace += unknownTestsIn(block)
			case block.Type == "resource":
				for _, lifecycle := range blocks(block.Body, "lifecycle") {
					for _, condition := range blocks(lifecycle.Body, "postcondition") {
						inPlace += unknownTestsIn(condition)
					}
				}
			case block.Type == "locals" && filepath.Base(file) == "unknowns.tf":
				for _, local := range block.Body.Attributes {
					inPlace += wholeBodies(local.Expr)
				}
			}
		}
		assert.Equal(t, unknownTestsIn(parse(t, file)), inPlace, "%s: give each test a name in unknowns.tf that says what it means", file)
		tests += inPlace
	}
	assert.Positive(t, tests)
}

func TestEveryModulePassesItsNativeTest(t *testing.T) {
	t.Parallel()
	for _, folder := range publicModules(t) {
		parallel(t, folder, func(t *testing.T) {
			if folder == "modules/azureml" || folder == "modules/argocd" || folder == multiClusterModule {
				skipIfShort(t)
			}
			needsProviderOf(t, folder)
			s := open(t, folder)
			if folder == "modules/backup" && !testing.Short() && !s.isOpenTofu() {
				// The two other ways that the README offers on Terraform.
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

// exactly names, for each input of type any, the module and the variable that declare its exact type.
var exactly = map[string]string{
	"checks":            "report checks",
	"clusters":          "multi-cluster/types clusters",
	"configurations":    "flux-types configurations",
	"contents":          "backup/contents contents",
	"root_application":  "argocd/types root_application",
	"schedule":          "backup/schedule schedule",
	"sso":               "argocd/types sso",
	"target_clusters":   "argocd/types target_clusters",
	"this_cluster":      "argocd/types this_cluster",
	"workload_identity": "workload-identity identity",
}

// handedOn says whether a module gives the variable whole to a call that declares it so, or that hands it on in turn.
func handedOn(t *testing.T, folder, variable, exact string) bool {
	t.Helper()
	if strings.TrimPrefix(strings.TrimPrefix(folder, "modules/"), "internal/")+" "+variable == exact {
		return true
	}
	files, err := filepath.Glob(filepath.Join("..", folder, "*.tf"))
	require.NoError(t, err)
	for _, file := range files {
		file = strings.TrimPrefix(file, "../")
		for _, call := range blocks(parse(t, file), "module") {
			written := sourceOf(call.Body, read(t, file))
			for argument, value := range written {
				gives := strings.Contains(value, "var."+variable) && !strings.Contains(value, "var."+variable+".") || variable == "configurations" && value == "local.cleaned"
				if gives && handedOn(t, filepath.Join(folder, strings.Trim(written["source"], `"`)), argument, exact) {
					return true
				}
			}
		}
	}
	return false
}

func TestNoPublicInputDropsAFieldAndEachLooseOneIsTypedInside(t *testing.T) {
	t.Parallel()
	public, loose := publicModules(t), 0
	for _, v := range variableBlocks(t) {
		require.Contains(t, v.Body.Attributes, "type", v.DefRange())
		folder, name := filepath.Dir(v.DefRange().Filename), v.Labels[0]
		written := sourceOf(v.Body, read(t, v.DefRange().Filename))["type"]
		switch {
		case folder == "modules/internal/inputs" && name == "objects": // it compares objects of every type
		case slices.ContainsFunc(v.Body.Attributes["type"].Expr.Variables(), func(word hcl.Traversal) bool { return word.RootName() == "any" }):
			exact := exactly[name]
			if folder == "modules/flux-configuration" && name != "checks" {
				exact = exactly["configurations"] // each is a field of one entry
			}
			assert.True(t, handedOn(t, folder, name, exact), "%s does not reach its exact type %q", v.DefRange(), exact)
			loose++
		case slices.Contains(public, folder):
			assert.NotContains(t, written, "object(", "%s would drop an unknown field", v.DefRange())
		}
	}
	assert.Positive(t, loose)
}
