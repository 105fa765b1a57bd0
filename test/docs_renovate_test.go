package test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheRenovatePresetFindsEveryMarkedPin(t *testing.T) {
	t.Parallel()
	var preset struct {
		CustomManagers []struct{ MatchStrings []string }
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, "default.json")), &preset))
	pattern := regexp.MustCompile(preset.CustomManagers[0].MatchStrings[0]) // Renovate uses RE2 too

	for file, want := range map[string][]string{
		"examples/pinned-version/main.tf": {"microsoft.flux 1.24.1"},
		"examples/multi-cluster/main.tf":  {"microsoft.flux/canary 1.24.1", "microsoft.flux/production 1.24.1"},
		"docs/upgrades.md":                {"microsoft.flux 1.24.1", "microsoft.flux/canary 1.24.1"},
		"examples/minimal/providers.tf":   nil,
	} {
		var found []string
		for _, match := range pattern.FindAllStringSubmatch(read(t, file), -1) {
			found = append(found, match[pattern.SubexpIndex("depName")]+" "+match[pattern.SubexpIndex("currentValue")])
		}
		assert.Equal(t, want, found, file)
	}
}
