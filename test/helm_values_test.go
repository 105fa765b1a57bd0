package test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// helm renders a chart that prints its values, and returns by its path each leaf that is not empty.
func helm(t *testing.T, flags ...string) map[string]string {
	t.Helper()
	printed, err := helmTemplate(t, filepath.Join(ownCharts, "print-values"), flags)
	require.NoError(t, err)
	_, text, _ := strings.Cut(string(printed), "values: ")
	values, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	require.NoError(t, err)
	leaves := map[string]string{}
	collectLeaves(leaves, "", values)
	maps.DeleteFunc(leaves, func(_, text string) bool { return text == "" })
	return leaves
}

// collectLeaves gives every scalar as text, and "" for null and anything empty.
func collectLeaves(leaves map[string]string, path string, value json.RawMessage) {
	var (
		members  map[string]json.RawMessage
		elements []json.RawMessage
		text     string
	)
	switch {
	case slices.Contains([]string{"null", "{}", "[]"}, string(value)):
		leaves[path] = ""
	case json.Unmarshal(value, &members) == nil:
		for name, member := range members {
			collectLeaves(leaves, path+quote(name), member)
		}
	case json.Unmarshal(value, &elements) == nil:
		for i, element := range elements {
			collectLeaves(leaves, fmt.Sprintf("%s[%d]", path, i), element)
		}
	case json.Unmarshal(value, &text) != nil:
		leaves[path] = string(value)
	default:
		leaves[path] = text
	}
}

// throughSet gives the leaves that Helm makes of the settings, which must be the same in both ways.
func throughSet(t *testing.T, settings map[string]string) map[string]string {
	t.Helper()
	leaves := helm(t, asFlags(commasEscaped, settings)...)
	require.Equal(t, leaves, helm(t, asFlags(backslashesEscaped, settings)...))
	return leaves
}

func TestAValueIsWarnedOfExactlyIfHelmMayAlterIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	values := []string{"text", "a,b", "{a,b}", "{}", " {a}", "a{b}", `a\.b=c`, " two\nlines ", "true", "FALSE", "yes", "0", "007", "42", "+1", "-07", "1.5", "1e3", "1_000"}
	settings := map[string]string{}
	for i, value := range values {
		settings[fmt.Sprint("labels.case", i, "x")] = value
	}
	findings := jsonText(t, judge(t, []catalogCase{{kind: other, public: strings.Trim(jsonText(t, settings), "{}")}})[0])
	for key, value := range settings {
		altered := false
		for _, way := range waysIntoHelm {
			printed, err := helmTemplate(t, filepath.Join(ownCharts, "print-values"), asFlags(way, map[string]string{"a": value}))
			require.NoError(t, err)
			altered = altered || !strings.Contains(string(printed), encoded(jsonText(t, map[string]string{"a": value})))
		}
		assert.Equal(t, altered, strings.Contains(findings, key), "%q", value)
	}
}

func randomMap(depth int) *rapid.Generator[json.RawMessage] {
	return rapid.Custom(func(r *rapid.T) json.RawMessage {
		names := rapid.SampledFrom([]string{"a", "b", "c", "a.b", "example.com/c", "x[0]", "k=v", "p,q", `back\slash`, "é 東", "0"})
		text, err := json.Marshal(rapid.MapOfN(names, randomValue(depth), 0, 4).Draw(r, "map"))
		require.NoError(r, err)
		return text
	})
}

// hasAValue keeps holes out of lists, since those are refused.
func hasAValue(value json.RawMessage) bool {
	leaves := map[string]string{}
	collectLeaves(leaves, "", value)
	return strings.Join(slices.Collect(maps.Values(leaves)), "") != ""
}

func randomValue(depth int) *rapid.Generator[json.RawMessage] {
	scalar := rapid.Map(
		rapid.SampledFrom([]string{`"text"`, `"a,b"`, `"a{b,c}"`, `"a.b=c"`, `" two\nlines "`, `"${a}"`, `"007"`, `""`, "null", "true", "42", "-1.5"}),
		func(text string) json.RawMessage { return json.RawMessage(text) },
	)
	if depth == 0 {
		return scalar
	}
	list := rapid.Custom(func(r *rapid.T) json.RawMessage {
		text, err := json.Marshal(rapid.SliceOfN(randomValue(depth-1).Filter(hasAValue), 0, 3).Draw(r, "list"))
		require.NoError(r, err)
		return text
	})
	return rapid.OneOf(randomMap(depth-1), scalar, list)
}

func TestHelmRebuildsTheMergedDocumentsFromTheSettings(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := valuesOfCases(t)
	leaves := 0
	rapid.Check(t, func(r *rapid.T) {
		cases := map[string][]string{}
		for i, documents := range rapid.SliceOfN(rapid.SliceOfN(randomMap(4), 1, 4), 20, 20).Draw(r, "cases") {
			for _, document := range documents {
				cases[fmt.Sprint(i)] = append(cases[fmt.Sprint(i)], string(document))
			}
		}
		s.write("cases.json", jsonText(t, cases))
		flattened := plannedOutput[map[string]valuesOutputs](t, s.plan(), "values")
		for name, documents := range cases {
			var files []string
			for i, document := range documents {
				s.write(fmt.Sprint(i, ".yaml"), document)
				files = append(files, "--values", filepath.Join(s.Dir, fmt.Sprint(i, ".yaml")))
			}
			require.Equal(r, helm(t, files...), throughSet(t, flattened[name].Settings), "%v", documents)
			leaves += len(flattened[name].Settings)
		}
	})
	assert.Greater(t, leaves, 100)
}

// valuesOfCases calls modules/values for each list of documents in cases.json.
func valuesOfCases(t *testing.T) *stack {
	t.Helper()
	s := withoutProviders(t)
	s.write("main.tf", `
module "values" {
  source   = "../modules/values"
  for_each = jsondecode(file("cases.json"))
  values   = each.value

  skip_empty_values = true
}
output "values" { value = module.values }
`)
	s.init()
	return s
}

// randomYAML writes a value on one line, as people do: unquoted, and with merges.
func randomYAML(depth int) *rapid.Generator[string] {
	scalar := rapid.SampledFrom(strings.Fields(`text 42 -7 0 1.5 1.10 1.0 1234e10 1e3 1_000 +1 .5 1. '1.10' "0644" 1.2.3 500m
		true yes Off 2026-01-02 *one`))
	if depth == 0 {
		return scalar
	}
	return rapid.Custom(func(r *rapid.T) string {
		values := rapid.SliceOfN(rapid.OneOf(scalar, randomYAML(depth-1)), 1, 3).Draw(r, "values")
		if rapid.Bool().Draw(r, "list") {
			return "[" + strings.Join(values, ", ") + "]"
		}
		for i := range values {
			values[i] = fmt.Sprintf("%c: %s", 'a'+i, values[i])
		}
		for _, merge := range rapid.SliceOfN(rapid.SampledFrom([]string{"<<: *one", "<<: *two"}), 0, 2).Draw(r, "merges") {
			values = slices.Insert(values, rapid.IntRange(0, len(values)).Draw(r, "at"), merge)
		}
		return "{" + strings.Join(values, ", ") + "}"
	})
}

func TestEachValueIsWhatHelmLoadsFromItsQuotedText(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := valuesOfCases(t)
	number := regexp.MustCompile(`([ \[])([-+.]?\d[\w.-]*)`)
	rapid.Check(t, func(r *rapid.T) {
		document := "one: &one {a: first, d: 1}\ntwo: &two {a: second, b: 2}\n"
		for i, value := range rapid.SliceOfN(randomYAML(2), 30, 30).Draw(r, "values") {
			document += fmt.Sprintf("key%d: %s\n", i, value)
		}
		s.write("cases.json", jsonText(t, map[string][]string{"one": {document}}))
		s.write("values.yaml", strings.ReplaceAll(number.ReplaceAllString(document, `$1"$2"`), `"+1"`, "1")) // --set reads a whole number as one
		settings := plannedOutput[map[string]valuesOutputs](t, s.plan(), "values")["one"].Settings
		require.GreaterOrEqual(r, len(settings), 30)
		require.Equal(r, helm(t, "--values", filepath.Join(s.Dir, "values.yaml")), throughSet(t, settings), document)
	})
}
