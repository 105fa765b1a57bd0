package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// typeFile is the shape of a file in modules/catalog/types.
type typeFile struct {
	Sources          []string            `json:"sources"`
	Instead          string              `json:"instead"`
	ClusterScopeOnly bool                `json:"cluster_scope_only"`
	Namespaces       []string            `json:"namespaces"`
	DefaultNamespace string              `json:"default_namespace"`
	Trains           []string            `json:"trains"`
	Retired          map[string]string   `json:"retired"`
	KeysListed       bool                `json:"keys_listed"`
	Booleans         []string            `json:"booleans"`
	Choices          map[string][]string `json:"choices"`
	Texts            []string            `json:"texts"`
	Secrets          []string            `json:"secrets"`
	SecretPrefixes   []string            `json:"secret_prefixes"`
	Open             []string            `json:"open"`
	Maps             map[string]string   `json:"maps"`
	Flat             []string            `json:"flat"`
	Quoted           []string            `json:"quoted"`
	TextOnly         map[string]string   `json:"text_only"`
	CLIOnly          map[string]string   `json:"cli_only"`
	Inert            []struct {
		When, Is string
		Keys     []string
	} `json:"inert"`
	Required []struct {
		AnyOf []string `json:"any_of"`
		When  string   `json:"when"`
	} `json:"required"`
}

func (f typeFile) keys() []string {
	return slices.Concat(f.Booleans, slices.Collect(maps.Keys(f.Choices)), f.Texts, f.Secrets)
}

func typeFiles(t *testing.T) map[string]typeFile {
	t.Helper()
	entries, err := os.ReadDir("../modules/catalog/types")
	require.NoError(t, err)
	require.NotEmpty(t, entries)
	files := map[string]typeFile{}
	for _, entry := range entries {
		require.Regexp(t, `^microsoft(\.[a-z0-9]+)+\.json$`, entry.Name())
		decoder := json.NewDecoder(strings.NewReader(read(t, "modules/catalog/types/"+entry.Name())))
		decoder.DisallowUnknownFields()
		var file typeFile
		require.NoError(t, decoder.Decode(&file), entry.Name())
		files[strings.TrimSuffix(entry.Name(), ".json")] = file
	}
	return files
}

func TestEveryTypeFileHasTheRightShape(t *testing.T) {
	t.Parallel()
	for name, file := range typeFiles(t) {
		assert.NotEmpty(t, file.Sources, name)
		for _, source := range file.Sources {
			assert.Regexp(t, `^([\w.-]+/[\w.-]+: |https://)\S+$`, source, name)
		}
		keys := file.keys()
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(keys))), len(keys), "%s lists a key twice", name)
		assert.True(t, file.KeysListed || len(keys)+len(file.Open) == 0, "%s lists keys without keys_listed", name)
		for key, values := range file.Choices {
			assert.NotEmpty(t, values, "%s: %s", name, key)
		}
		for key := range file.Maps {
			assert.NotContains(t, slices.Concat(keys, file.Open), key, name)
		}
		for key := range file.CLIOnly {
			assert.NotContains(t, keys, key, name)
		}
		for key := range file.Retired {
			assert.NotContains(t, keys, key, name)
		}
		for _, prefix := range file.SecretPrefixes {
			assert.True(t, strings.HasSuffix(prefix, "."), "%s: %s would match its neighbours too", name, prefix)
		}
		for _, train := range file.Trains {
			assert.Equal(t, strings.ToLower(train), train, name)
		}
		for _, rule := range file.Inert {
			assert.Subset(t, keys, append(rule.Keys, rule.When), name)
			assert.Equal(t, strings.ToLower(rule.Is), rule.Is, name)
		}
		for _, need := range file.Required {
			assert.NotEmpty(t, need.AnyOf, name)
			assert.Subset(t, keys, need.AnyOf, name)
			assert.True(t, need.When == "" || slices.Contains(file.Booleans, need.When), "%s: %s is not a boolean", name, need.When)
		}
	}
}

func TestACallWithEveryKnownKeyIsClean(t *testing.T) {
	t.Parallel()
	var cases []catalogCase
	for name, file := range typeFiles(t) {
		if !file.KeysListed {
			continue
		}
		var public strings.Builder
		for _, key := range file.Booleans {
			fmt.Fprintf(&public, "%q = true\n", key)
		}
		for _, key := range file.Texts {
			fmt.Fprintf(&public, "%q = \"text\"\n", key)
		}
		for key, values := range file.Choices {
			fmt.Fprintf(&public, "%q = %q\n", key, values[0])
		}
		cases = append(cases, catalogCase{kind: name, public: public.String(), protected: file.Secrets})
	}
	for i, findings := range judge(t, cases) {
		assert.Empty(t, findings, cases[i].kind)
	}
}
