package test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// fixture is one fault. It is laid over its module's valid control, and its
// first line quotes the message of the validation that must refuse it.
type fixture struct {
	path, module, words string
	values              args
}

func fixtures(t *testing.T) []fixture {
	t.Helper()
	var found []fixture
	all, err := workspace.Modules()
	require.NoError(t, err)
	for _, pattern := range []string{"fixtures/invalid/*.tfvars", "fixtures/invalid/*/*.tfvars", "fixtures/invalid/*/*/*.tfvars"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			text := read(t, "test/"+path)
			firstLine, _, _ := strings.Cut(text, "\n")
			words, ok := strings.CutPrefix(firstLine, "# expect: ")
			require.True(t, ok, `%s must start with "# expect: "`, path)

			module := "."
			if folder, nested := strings.CutPrefix(filepath.Dir(path), "fixtures/invalid/"); nested {
				if module = "modules/" + folder; !slices.Contains(all, module) {
					module = "modules/internal/" + folder
				}
			}
			found = append(found, fixture{path: path, module: module, words: words, values: valuesOf(t, path)})
		}
	}
	return found
}

func valuesOf(t *testing.T, path string) args {
	t.Helper()
	return sourceOf(parse(t, "test/"+path), read(t, "test/"+path))
}

func control(t *testing.T, module string) args {
	t.Helper()
	return valuesOf(t, "fixtures/valid/"+strings.NewReplacer("modules/internal/", "", "modules/", "", "/", "-", ".", "root").Replace(module)+".tfvars")
}

type validation struct {
	*hclsyntax.Block
	module, variable, message string
}

func validations(t *testing.T) []validation {
	t.Helper()
	var all []validation
	for _, variable := range variableBlocks(t) {
		file := variable.DefRange().Filename
		for _, block := range blocks(variable.Body, "validation") {
			message := strings.ReplaceAll(sourceOf(block.Body, read(t, file))["error_message"], `\"`, `"`)
			all = append(all, validation{Block: block, module: filepath.Dir(file), variable: variable.Labels[0], message: message})
		}
	}
	return all
}

// refuses says whether a fixture is written for this validation. A copy that
// modules/multi-cluster takes from the root answers to the root's fixtures.
func (v validation) refuses(f fixture) bool {
	module := v.module
	if filepath.Base(v.DefRange().Filename) == "variables_shared.tf" {
		module = "."
	}
	return module == f.module && strings.Contains(v.message, f.words)
}

// console evaluates a module's variables alone, which needs no provider. It
// exits 0 after a failed validation, so the caller reads what it printed.
// Terratest cannot run it, having no way to give a command standard input.
func console(t *testing.T, module string, values args) string {
	t.Helper()
	s := openEmpty(t)
	files, err := filepath.Glob(filepath.Join("..", module, "variables*.tf"))
	require.NoError(t, err)
	for _, file := range files {
		s.write(filepath.Base(file), read(t, filepath.Join(module, filepath.Base(file))))
	}

	// Through the environment, because Terraform quotes the lines of a file, secrets and all, in an error.
	var file strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if strings.Contains(values[name], example.Canary) {
			s.Env["TF_VAR_"+name] = values[name]
		} else if values[name] != "" {
			fmt.Fprintf(&file, "%s = %s\n", name, values[name])
		}
	}
	s.write("terraform.tfvars", file.String())

	command := s.Command(t.Context(), s.Terraform.Binary, "console", "-no-color")
	command.Stdin = strings.NewReader(`"evaluated"`)
	printed, err := command.CombinedOutput()
	if !strings.Contains(string(printed), "Error:") {
		require.NoError(t, err)
		require.Contains(t, string(printed), `"evaluated"`)
	}
	assert.NotContains(t, string(printed), example.Canary, "a secret was printed")
	return unwrap(string(printed))
}

var checkedBy = regexp.MustCompile(`checked by the validation rule at (\S+\.tf):(\d+)`)

// soleRefusal asserts exactly one error, and returns the line of its validation.
func soleRefusal(t *testing.T, printed string) (file string, line int) {
	t.Helper()
	require.Equal(t, 1, strings.Count(printed, "Error:"), printed)
	where := checkedBy.FindStringSubmatch(printed)
	require.NotNil(t, where, printed)
	line, err := strconv.Atoi(where[2])
	require.NoError(t, err)
	return where[1], line
}

func TestEachFaultGivesOneErrorFromItsValidation(t *testing.T) {
	t.Parallel()
	all := validations(t)
	for _, f := range fixtures(t) {
		parallel(t, strings.TrimPrefix(f.path, "fixtures/invalid/"), func(t *testing.T) {
			expected := slices.DeleteFunc(slices.Clone(all), func(v validation) bool { return v.module != f.module || !v.refuses(f) })
			require.Len(t, expected, 1, "the expected words must be in exactly one validation's message")

			printed := console(t, f.module, control(t, f.module).with(f.values))
			file, line := soleRefusal(t, printed)
			assert.Equal(t, filepath.Base(expected[0].DefRange().Filename), file)
			assert.Equal(t, expected[0].DefRange().Start.Line, line)
			assert.Contains(t, printed, f.words)
		})
	}
}

func TestValidControlsGiveNoError(t *testing.T) {
	t.Parallel()
	modules := map[string]bool{}
	for _, f := range fixtures(t) {
		modules[f.module] = true
	}
	for module := range modules {
		assert.NotContains(t, console(t, module, control(t, module)), "Error:", module)
	}
}

func TestEveryValidationHasAFixtureAndReadsOnlyItsVariable(t *testing.T) {
	t.Parallel()
	all := fixtures(t)
	for _, v := range validations(t) {
		assert.True(t, slices.ContainsFunc(all, v.refuses), "%s has no fixture", v.DefRange())
		for _, attribute := range v.Body.Attributes {
			for _, reference := range attribute.Expr.Variables() {
				own := false
				if reference.RootName() == "var" && len(reference) > 1 {
					step, ok := reference[1].(hcl.TraverseAttr)
					own = ok && step.Name == v.variable
				}
				assert.True(t, own, "%s refers to something other than var.%s", reference.SourceRange(), v.variable)
			}
		}
	}
}

// asMultiCluster rewrites values for the root module as values for modules/multi-cluster,
// with release and settings either shared or given to the one cluster.
func asMultiCluster(values args, perCluster bool) args {
	cluster := "cluster_id = " + values["cluster_id"]
	many := values.with(args{"cluster_id": ""})
	if perCluster {
		many = many.with(args{"release": "", "configuration_settings": "", "configuration_protected_settings": ""})
		if release := values["release"]; release != "" {
			many["rings"], cluster = "{ ring = "+release+" }", cluster+`, ring = "ring"`
		}
		if settings := values["configuration_settings"]; settings != "" {
			cluster += ", configuration_settings = " + settings
		}
		if secrets := values["configuration_protected_settings"]; secrets != "" {
			many["cluster_protected_settings"] = "{ one = " + secrets + " }"
		}
	}
	return many.with(args{"clusters": "{ one = { " + cluster + " } }"})
}

// multiClusterSays runs the validations of modules/multi-cluster, and those of its clusters' exact type.
func multiClusterSays(t *testing.T, values args) string {
	t.Helper()
	return console(t, multiClusterModule, values) + " " + console(t, multiClusterModule+"/types", args{"clusters": values["clusters"]})
}

// perClusterRules gives, by how a root fixture's name starts, words from the rule that must refuse the same fault in one cluster or ring.
var perClusterRules = map[string]string{
	"cluster-": "not the whole Resource ID", "release-field-": "An entry of rings has no field", "release-version-and-train": "rings has an entry with both",
	"version-": "rings has an extension_version", "train-": "rings has a release_train", "setting-is-a-private-key": "clusters holds a PEM",
	"setting-key-": "clusters has a setting with a blank key", "setting-value-": "clusters has a setting with a blank key", "settings-are-": "clusters has a settings map over",
	"protected-key-": "cluster_protected_settings has a blank", "protected-value-": "cluster_protected_settings has a blank", "protected-settings-": "cluster_protected_settings has a map over",
}

func TestMultiClusterReachesTheRootsVerdict(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	valid := control(t, ".")
	assert.NotContains(t, multiClusterSays(t, asMultiCluster(valid, true)), "Error:")

	for _, f := range fixtures(t) {
		if f.module != "." || f.values["upgrade"] != "" { // upgrades has fixtures of its own
			continue
		}
		parallel(t, filepath.Base(f.path), func(t *testing.T) {
			refuses := func(perCluster bool, words string) {
				printed := multiClusterSays(t, asMultiCluster(valid.with(f.values), perCluster))
				soleRefusal(t, printed)
				assert.Contains(t, printed, words)
			}
			if f.values["cluster_id"] == "" {
				refuses(false, f.words)
			}
			if f.values["cluster_id"]+f.values["release"]+f.values["configuration_settings"]+f.values["configuration_protected_settings"] != "" {
				starts := slices.Collect(maps.Keys(perClusterRules))
				i := slices.IndexFunc(starts, func(start string) bool { return strings.HasPrefix(filepath.Base(f.path), start) })
				require.GreaterOrEqual(t, i, 0, "perClusterRules lacks this fixture")
				refuses(true, perClusterRules[starts[i]])
			}
		})
	}
}

func TestUnusualButValidInputIsAccepted(t *testing.T) {
	t.Parallel()
	cases := []args{
		{"name": `"A.b-1"`, "checks": `{ level = "ERROR", ignore = null }`, "timeouts": `{ create = "1.5h", read = "1m30s" }`},
		{"release": "null", "namespaces": "null", "configuration_settings": "null", "configuration_protected_settings": "null", "plan": "null", "timeouts": "null", "prevent_replacement": "null", "adopting": "null", "checks": "null"},
		{"release": `{ extension_version = "1.14.4-msft.10" }`, "configuration_settings": `{ a = true, b = 2, c = " ", d = "-----BEGIN CERTIFICATE-----" }`},
	}
	for _, train := range []string{"stable", "PREVIEW", "dev", "prod", "review", "table", "staging", "stable2", "private-preview"} {
		cases = append(cases, args{"release": fmt.Sprintf("{ release_train = %q }", train)})
	}
	for i, values := range cases {
		values = control(t, ".").with(values)
		assert.NotContains(t, console(t, ".", values), "Error:", values)
		if i != 1 { // a ring or a cluster's secrets have no default for null to mean
			assert.NotContains(t, multiClusterSays(t, asMultiCluster(values, true)), "Error:", values)
		}
	}
}

func TestTheSizeLimitIsExact(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	ofKeys := func(count int) string { return jsonText(t, numberedSettings("key", count)) }
	ofBytes := func(count int) string {
		return `{ k = "` + strings.Repeat("é", 1000) + strings.Repeat("x", count-2001) + `" }`
	}
	for settings, refused := range map[string]bool{ofKeys(2000): false, ofKeys(2001): true, ofBytes(1 << 20): false, ofBytes(1<<20 + 1): true} {
		printed := console(t, ".", control(t, ".").with(args{"configuration_settings": settings}))
		assert.Equal(t, refused, strings.Contains(printed, "limit of 2,000 keys or 1 MiB"), "settings of %d bytes as HCL", len(settings))
	}
}
