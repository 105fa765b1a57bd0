package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const upgradePage = "docs/UPGRADE-2.0.md"

// edited applies the diff under a heading of the upgrade page to a call.
func (s *stack) edited(call args, heading string) args {
	s.t.Helper()
	changes := args{}
	for line := range strings.Lines(s.documented(upgradePage, heading, "diff")) {
		for name, value := range sourceOf(parseText(s.t, heading, line[1:]), line[1:]) {
			if line[0] == '+' {
				changes[name] = value
				continue
			}
			require.Equal(s.t, value, call[name], "the call before the edit")
			if line[0] == '-' {
				changes[name] = ""
			}
		}
	}
	return call.with(changes)
}

func TestTheUpgradePageLeadsThroughEveryBreak(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	all := calls{
		"pinned":   pin("1.24.1").with(args{"prevent_replacement": "true"}),
		"checked":  {"checks": `{ level = "error" }`},
		"lacking":  {"extension_type": `"microsoft.dataprotection.kubernetes"`},
		"misspelt": {"release": `{ extension_verison = "1.0.0" }`},
		"dapr":     ready("dapr", "dapr", args{"configuration_protected_settings": `{ "global.mtls.enabled" = "false" }`}),
		"first":    backupOf("first", nil),
		"second": backupOf("second", args{
			"shared_roles": `{ vault_on_container_enabled = false, vault_on_snapshots_enabled = false, cluster_on_snapshots_enabled = false }`,
		}),
		"values": {"source": `"../modules/values"`, "values": `["a: []\nb: 1.10"]`},
		"apps":   syncing(args{"location": `"northeurope"`}),
	}
	s.applyReleased(stateFormats["3"], all)
	all["pinned"] = all["pinned"].with(pin("1.25.0")).with(args{"upgrade": `{ from_version = "1.24.1", location = "northeurope" }`})
	s.applyReleased(stateFormats["3"], all)

	s.call(all)
	s.refuses("release has no field extension_verison")
	all["misspelt"] = nil
	all["pinned"] = s.edited(all["pinned"], "An upgrade is one edit")
	s.call(all)
	s.refuses("[missing_key]", "set skip_empty_values = true")

	all["lacking"] = all["lacking"].with(args{"checks": `{ ignore = ["missing_key"] }`})
	all["checked"] = s.edited(all["checked"], "Findings fail by default")
	all["second"] = s.edited(all["second"], "Backup's vault loses write access")
	all["second"]["shared_roles"] = strings.Replace(all["second"]["shared_roles"], "}", ", vault_on_snapshots_enabled = false, cluster_on_snapshots_enabled = false }", 1)
	all["values"] = s.edited(all["values"], "modules/values refuses what it cannot send")
	all["dapr"] = ready("dapr", "dapr", args{"configuration_settings": `{ "global.mtls.enabled" = "false" }`})
	s.call(all)
	s.followIn(upgradePage, "Upgrade to 2.0")

	writes := s.azure.TakeWrites()
	assert.Equal(t, []string{"PATCH extensions/dapr"}, summary(matching(writes, "/extensions/")), "only the key that moved")
	assert.Equal(t, []string{"PUT fluxConfigurations/apps"}, summary(matching(writes, "/fluxConfigurations/")))
	assert.Len(t, matching(writes, "/roleAssignments/"), 2)
	assert.Empty(t, matching(writes, "/backupVaults/"))
	s.plansNothing()
}
