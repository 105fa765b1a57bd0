package test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
)

// snippet is a fenced block of a Markdown page.
type snippet struct{ heading, language, text string }

func snippets(page string) []snippet {
	var all []snippet
	var heading string
	var current *snippet
	for line := range strings.Lines(page) {
		language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && current == nil:
			current = &snippet{heading: heading, language: language}
		case isFence:
			all, current = append(all, *current), nil
		case current != nil:
			current.text += line
		case strings.HasPrefix(line, "#"):
			heading = strings.Trim(line, "# \r\n")
		}
	}
	return all
}

// documented returns the blocks in one language under a heading of a page.
func (s *stack) documented(page, heading, language string) string {
	s.t.Helper()
	var text string
	for _, block := range snippets(read(s.t, page)) {
		if block.heading == heading && block.language == language {
			text += block.text
		}
	}
	require.NotEmpty(s.t, text, "%s has no %s block under %q", page, language, heading)
	return text
}

const (
	operationsPage      = "docs/operations.md"
	troubleshootingPage = "docs/troubleshooting.md"
)

// documentedAddress gives the address that the manual has for the extension of a call named flux.
func (s *stack) documentedAddress() string {
	s.t.Helper()
	row := regexp.MustCompile(`(?m)^\| ` + cmp.Or(s.kind, "The root") + " \\| `(.+)`").FindStringSubmatch(read(s.t, operationsPage))
	require.NotNil(s.t, row)
	return strings.Replace(row[1], "<key>", "flux", 1)
}

// followIn runs the shell commands under a heading of a page, as written.
// They are shell text, so a shell runs them and not Terratest.
func (s *stack) followIn(page, heading string) {
	s.t.Helper()
	printed, err := s.tryToFollow(page, heading)
	require.NoError(s.t, err, printed)
}

// tryToFollow puts the programs of the given pins on PATH too.
func (s *stack) tryToFollow(page, heading string, pins ...string) (string, error) {
	s.t.Helper()
	bin := s.t.TempDir()
	require.NoError(s.t, os.Symlink(s.Terraform.Binary, filepath.Join(bin, "terraform")))
	for _, pin := range pins {
		program, err := toolchain.Program(pin)
		require.NoError(s.t, err)
		require.NoError(s.t, os.Symlink(program, filepath.Join(bin, filepath.Base(program))))
	}

	shell := s.Command(s.t.Context(), "sh", "-eu", "-c", s.documented(page, heading, "sh"))
	shell.Env = append(shell.Env, "PATH="+bin+":"+os.Getenv("PATH"), "TF_CLI_ARGS_apply=-auto-approve", "ADDRESS="+s.documentedAddress(), "EXTENSION_ID="+idOf("flux"), "CONFIGURATION_ID="+appsID("flux"))
	printed, err := shell.CombinedOutput()
	assert.NotContains(s.t, string(printed), example.Canary, "a secret was printed")
	return string(printed), err
}

// documentedInputs gives the arguments of a call that a page shows under a heading.
func (s *stack) documentedInputs(page, heading string) args {
	s.t.Helper()
	text := s.documented(page, heading, "hcl")
	return sourceOf(parseText(s.t, heading, text), text)
}
