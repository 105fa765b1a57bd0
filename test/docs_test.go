package test

import (
	"fmt"
	"path/filepath"
	"regexp"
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

func pages(t *testing.T) []string {
	t.Helper()
	files, err := workspace.ProductFiles()
	require.NoError(t, err)
	return slices.DeleteFunc(files, func(file string) bool { return filepath.Ext(file) != ".md" })
}

var taggedSource = regexp.MustCompile(`^"git::https://github\.com/OWNER/terraform-azurerm-kubernetes-cluster-extension\.git(?://(\S+))?\?ref=v\d+\.\d+\.\d+"$`)

// standalone rewrites an expression from the docs so that each thing that the reader supplies is unknown.
func standalone(expression hclsyntax.Expression, text string) string {
	references := expression.Variables()
	slices.SortFunc(references, func(a, b hcl.Traversal) int { return a.SourceRange().Start.Byte - b.SourceRange().Start.Byte })
	var rewritten strings.Builder
	at := expression.Range().Start.Byte
	for _, reference := range references {
		rewritten.WriteString(text[at:reference.SourceRange().Start.Byte] + "var.unknown")
		at = reference.SourceRange().End.Byte
	}
	return rewritten.String() + text[at:expression.Range().End.Byte]
}

func TestEveryModuleCallInTheDocsValidates(t *testing.T) {
	t.Parallel()
	all := calls{}
	for _, page := range pages(t) {
		for _, block := range snippets(read(t, page)) {
			if block.language != "hcl" {
				continue
			}
			for _, module := range blocks(parseText(t, page, block.text), "module") {
				source := taggedSource.FindStringSubmatch(sourceOf(module.Body, block.text)["source"])
				require.NotNil(t, source, "%s: the source of %s is not the tag form", page, module.Labels[0])
				if !includes(t, filepath.Join(".", source[1])) {
					continue
				}
				call := args{}
				for name, attribute := range module.Body.Attributes {
					call[name] = standalone(attribute.Expr, block.text)
				}
				all[fmt.Sprint(module.Labels[0], "_", len(all))] = call.with(args{"source": quote("../" + source[1]), "depends_on": ""})
			}
		}
	}
	require.NotEmpty(t, all)

	s := newStack(t, fakearm.Options{})
	s.write("variables.tf", `variable "unknown" {}`)
	s.write("values.yaml", "")
	s.call(all)
	s.run("validate")
}

func TestTheReadmeShowsWhatTheModulePrints(t *testing.T) {
	t.Parallel()
	call := args{"cluster_id": quote(fakearm.ClusterID("aks-prod"))}
	s := installed(t, fakearm.Options{}, call.with(pin("1.24.1")))
	shown := func(heading string) string { // an ellipsis stands for any text
		return strings.NewReplacer(" … ", ".*", "…", ".*").Replace(regexp.QuoteMeta(unwrap(s.documented("README.md", heading, "text"))))
	}
	s.call(calls{"flux": call.with(pin("1.25.0"))})
	assert.Regexp(t, shown("An upgrade's plan"), s.run("plan"))
	s.call(calls{"flux": call.with(pin("1.24.1")).with(args{"name": `"gitops"`})})
	assert.Regexp(t, shown("A refusal"), s.fails("plan"))
}

var relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	t.Parallel()
	for _, page := range pages(t) {
		for _, link := range relativeLink.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			found, err := filepath.Glob(filepath.Join("..", target))
			require.NoError(t, err)
			if assert.NotEmpty(t, found, "%s links to %s", page, link[1]) && link[2] != "" {
				if filepath.Ext(target) != ".md" {
					target = filepath.Join(target, "README.md")
				}
				heading := regexp.MustCompile("(?im)^#+ `?" + strings.ReplaceAll(link[2], "-", "[ -]") + "`?$")
				assert.True(t, heading.MatchString(read(t, target)), "%s links to %s#%s", page, link[1], link[2])
			}
		}
	}
}

func TestEveryInputOfTypeAnyHasItsExactTypeInItsReadme(t *testing.T) {
	t.Parallel()
	public := publicModules(t)
	for _, v := range variableBlocks(t) {
		folder := filepath.Dir(v.DefRange().Filename)
		if slices.Contains(public, folder) && hcl.ExprAsKeyword(v.Body.Attributes["type"].Expr) == "any" {
			_, types, _ := strings.Cut(read(t, filepath.Join(folder, "README.md")), "## Exact types")
			assert.Regexp(t, `<summary><code>[^<]*\b`+v.Labels[0]+`\b`, types, folder)
		}
	}
}
