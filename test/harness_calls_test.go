package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// args are the arguments of a module call, each an HCL expression. An empty one is left out.
type args map[string]string

// calls are module calls by name. Unless it says otherwise, a call uses the root
// module to put Flux on a cluster of the call's name, under that name.
type calls map[string]args

func (a args) with(more args) args {
	merged := args{}
	maps.Copy(merged, a)
	maps.Copy(merged, more)
	return merged
}

// completed adds the defaults of a call that names no source.
func (a args) completed(name string) args {
	if a["source"] != "" {
		return a
	}
	return args{"source": `"../"`, "name": quote(strings.ReplaceAll(name, "_", "-")), "cluster_id": quote(fakearm.ClusterID(name)), "extension_type": `"microsoft.flux"`}.with(a)
}

// Secrets are read from a file, since Terraform quotes the caller's source in an error.
const (
	secretsFile = `jsondecode(file("secrets.json"))`
	secretKey   = "key-" + example.Canary
	secretValue = "value-" + example.Canary

	// unknown is the empty string, but only after apply.
	unknown = `substr(terraform_data.later.id, 0, 0)`
)

func (s *stack) setSecrets(secrets map[string]string) {
	s.t.Helper()
	s.write("secrets.json", jsonText(s.t, secrets))
}

// call replaces the stack's module calls. Each gets an output of its name.
func (s *stack) call(all calls) {
	s.t.Helper()
	var config, modules strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		arguments := all[name].completed(name)
		fmt.Fprintln(&modules, name, arguments["source"])
		fmt.Fprintf(&config, "module %q {\n", name)
		for _, argument := range slices.Sorted(maps.Keys(arguments)) {
			if arguments[argument] != "" {
				fmt.Fprintf(&config, "  %s = %s\n", argument, arguments[argument])
			}
		}
		fmt.Fprintf(&config, "}\noutput %[1]q {\n  value = module.%[1]s\n}\n", name)
	}
	if strings.Contains(config.String(), "terraform_data.later") {
		config.WriteString("resource \"terraform_data\" \"later\" {}\n")
	}
	s.write("main.tf", config.String())
	if s.modules != modules.String() {
		s.modules = modules.String()
		s.init()
	}
}

// ready is a call to a ready module, on a cluster of the given name.
func ready(module, cluster string, more args) args {
	return args{"source": quote("../modules/" + module), "cluster_id": quote(fakearm.ClusterID(cluster))}.with(more)
}

// idOf is the ID of the extension that a call of that name installs by default.
func idOf(call string) string {
	return fakearm.ExtensionID(fakearm.ClusterID(call), strings.ReplaceAll(call, "_", "-"))
}

// afterApply is an HCL string that is unknown at plan.
func afterApply(text string) string { return `"` + text + "${" + unknown + `}"` }

func pin(version string) args {
	return args{"release": "{ extension_version = " + quote(version) + " }"}
}

var (
	strict   = args{"checks": `{ level = "strict" }`}
	warnOnly = args{"checks": `{ level = "warn" }`}
	guardOff = args{"prevent_replacement": "false"}
	adopting = args{"adopting": "true"}
)

// importBlock imports an ID into a module's address.
func importBlock(address, id string) string {
	return fmt.Sprintf("import {\n  to = module.%s\n  id = %q\n}\n", address, id)
}

func pinInAzure(version string) func(*fakearm.Properties) {
	return func(p *fakearm.Properties) { p.Version, p.CurrentVersion, p.AutoUpgrade = version, version, false }
}

// quote makes an HCL string of text that holds no "${" or "%{".
func quote(text string) string { return strconv.Quote(text) }

func jsonText[T any](t testing.TB, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// moduleOutputs are the root module's outputs that tests read. Null reads as nil or "".
type moduleOutputs struct {
	ID                  string            `json:"id"`
	ClusterID           string            `json:"cluster_id"`
	ClusterName         string            `json:"cluster_name"`
	ClusterGroup        string            `json:"cluster_resource_group"`
	ClusterSubscription string            `json:"cluster_subscription_id"`
	CurrentVersion      string            `json:"current_version"`
	TrainEffective      string            `json:"release_train_effective"`
	FollowsPreview      bool              `json:"follows_the_preview_train"`
	Namespace           string            `json:"installs_into_namespace"`
	Settings            map[string]string `json:"configuration_settings"`
	UnmanagedKeys       []string          `json:"unmanaged_setting_keys"`
	ProtectedCount      int               `json:"protected_setting_count"`
	PrincipalID         *string           `json:"aks_assigned_identity_principal_id"`
	HasIdentity         bool              `json:"has_aks_assigned_identity"`
	Findings            []finding         `json:"findings"`
	ForceNewInputs      []string          `json:"inputs_that_force_replacement"`
}

type finding struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

func rulesOf(findings []finding) []string {
	rules := []string{}
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	return slices.Compact(rules)
}

// parse reads an HCL file by its path in the repository.
func parse(t testing.TB, path string) *hclsyntax.Body {
	t.Helper()
	return parseText(t, path, read(t, path))
}

func parseText(t testing.TB, name, text string) *hclsyntax.Body {
	t.Helper()
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
	require.Empty(t, diagnostics)
	parsed, ok := file.Body.(*hclsyntax.Body)
	require.True(t, ok)
	return parsed
}

func blocks(parent *hclsyntax.Body, kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(parent.Blocks), func(b *hclsyntax.Block) bool { return b.Type != kind })
}

// sourceOf returns the attributes of a body as they are written in text.
func sourceOf(parent *hclsyntax.Body, text string) args {
	written := args{}
	for name, attribute := range parent.Attributes {
		written[name] = string(attribute.Expr.Range().SliceBytes([]byte(text)))
	}
	return written
}

func train(name string) args { return args{"release": "{ release_train = " + quote(name) + " }"} }

// both is a call to the root module and one to multi-cluster, which manage the extensions of bothIDs.
func both(call args) calls {
	many := call.with(args{"upgrade": ""})
	if call["upgrade"] != "" {
		many["upgrades"] = "{ default = " + call["upgrade"] + " }"
	}
	return calls{"root": call, "many": multiCluster(map[string]string{"one": ""}, many)}
}

var bothIDs = []string{idOf("root"), fluxOn("one")}

// hclFiles lists the .tf files of every module and example.
func hclFiles(t testing.TB) []string {
	t.Helper()
	files, err := workspace.ProductFiles()
	require.NoError(t, err)
	return slices.DeleteFunc(files, func(file string) bool { return filepath.Ext(file) != ".tf" })
}
