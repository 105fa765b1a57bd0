package test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

func gitIn(t *testing.T, repository string, command ...string) string {
	t.Helper()
	git := exec.CommandContext(t.Context(), "git", append([]string{"-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, command...)...)
	git.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	printed, err := git.CombinedOutput()
	require.NoError(t, err, string(printed))
	return strings.TrimSpace(string(printed))
}

func TestTheNewestVersionIsReleasedOnlyWhileItsTagIsMissing(t *testing.T) {
	t.Parallel()
	const sections = "## 1.1.0\n\nNew.\n\n### Fixed\n\n## 1.0.0\n\nOld.\n"
	for name, c := range map[string]struct{ changelog, tagged, due string }{
		"missing":    {sections, "v1.0.0", "v1.1.0"},
		"tagged":     {sections, "v1.1.0", ""},
		"unreleased": {"## Unreleased\n\n" + sections, "v1.0.0", ""},
	} {
		parallel(t, name, func(t *testing.T) {
			repository := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(repository, "CHANGELOG.md"), []byte("# Changelog\n\n"+c.changelog), 0o600))
			for _, command := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Release"}, {"tag", c.tagged}} {
				gitIn(t, repository, command...)
			}
			script, err := filepath.Abs("../.ci/release")
			require.NoError(t, err)
			release := func(mode string) string { // gh prints what it is given
				shell := exec.CommandContext(t.Context(), "bash", "-c", `gh() { echo "$*"; cat; }; export -f gh; bash "$0" "$1"`, script, mode)
				shell.Dir = repository
				printed, err := shell.CombinedOutput()
				require.NoError(t, err, string(printed))
				return unwrap(string(printed))
			}

			assert.Equal(t, c.due, release("due"))
			published := ""
			if c.due != "" {
				published = "release create v1.1.0 --target " + gitIn(t, repository, "rev-parse", "HEAD") + " --title v1.1.0 --notes-file - New. ### Fixed"
			}
			assert.Equal(t, published, release("publish"))
		})
	}
}

func TestTheDocsNameTheTagOfTheNewestVersion(t *testing.T) {
	t.Parallel()
	newest := regexp.MustCompile(`(?m)^## (\d\S+)`).FindStringSubmatch(read(t, "CHANGELOG.md"))[1]
	named := map[string][]string{}
	for _, page := range pages(t) {
		for _, tag := range regexp.MustCompile(`(?:\?ref=|extension#)v([\d.]*\d)`).FindAllStringSubmatch(read(t, page), -1) {
			named[tag[1]] = append(named[tag[1]], page)
		}
	}
	assert.Equal(t, []string{newest}, slices.Collect(maps.Keys(named)), named)
}

func TestTheModulesWorkFromAGitTag(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	// The working tree is committed, not HEAD cloned, so that uncommitted work is tested too.
	repository := t.TempDir()
	require.NoError(t, workspace.CopyProduct(repository))
	for _, command := range [][]string{
		{"init"}, {"add", "."}, {"commit", "-m", "Release"}, {"tag", "v1.0.0"},
		{"rm", "-r", "."}, {"commit", "-m", "Leave nothing on the branch, so that only the tag can work"},
	} {
		gitIn(t, repository, command...)
	}
	source := func(folder string) args {
		return args{"source": quote(fmt.Sprintf("git::file://%s%s?ref=v1.0.0", repository, folder))}
	}

	s := openEmpty(t)
	s.connect(fakearm.Options{})
	all := calls{
		"root": source("").with(args{"name": `"flux"`, "cluster_id": quote(fakearm.ClusterID("root")), "extension_type": `"microsoft.flux"`, "configuration_settings": `{ misspelt = 1 }`}),
		"dapr": ready("dapr", "dapr", source("//modules/dapr")),
		"many": multiCluster(map[string]string{"many": ""}, source("//"+multiClusterModule)),
	}
	expected := []string{"PUT root", "PUT dapr", "PUT many"}
	if includes(t, "modules/flux") {
		all["flux"], expected = ready("flux", "flux", source("//modules/flux")), append(expected, "PUT flux")
	}
	s.call(all)
	s.apply()
	assert.ElementsMatch(t, expected, touched(s.azure.TakeWrites()))
	assert.Equal(t, []string{"unknown_key"}, rulesOf(output[moduleOutputs](s, "root").Findings), "the catalogue's files travel with the tag")
}

func TestStateFromTheLowestProviderReplansEmptyWithTheCurrentOne(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	lowest, err := toolchain.Resolve("PIN_AZURERM_LOWEST")
	require.NoError(t, err)

	s := open(t, "caller") // Terraform starts the provider, which changes halfway
	s.connect(fakearm.Options{})
	s.Terraform = lowest
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.call(calls{
		"flux": withSecrets.with(args{"release": `{ extension_version = "1.0.0" }`, "configuration_settings": `{ a = "b" }`}),
		"many": multiCluster(map[string]string{"one": ""}, nil),
	})
	s.apply()
	assert.Contains(t, s.run("version"), "azurerm v"+lowest.Providers["azurerm"])
	before := output[moduleOutputs](s, "flux")

	s.Terraform = tools(t)
	s.init()
	assert.Contains(t, s.run("version"), "azurerm v"+tools(t).Providers["azurerm"])
	s.plansNothing()
	s.apply()
	assert.Equal(t, before, output[moduleOutputs](s, "flux"))
}
