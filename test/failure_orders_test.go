package test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// In each of these histories someone sets a secret outside Terraform, and a PUT that leaves it out would wipe it.

// looksFirst asserts that the apply stops at the secret on each extension.
func (s *stack) looksFirst(ids ...string) {
	s.t.Helper()
	assert.Equal(s.t, len(ids), strings.Count(s.stops(), lacksSecret))
	for _, id := range ids {
		assert.Contains(s.t, s.azure.Extension(id).Properties.Protected, "foreign")
	}
}

func TestTheRetryOfOneClustersFirstSecretLeavesTheOthersAlone(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := multiCluster(map[string]string{"a": "", "b": ""}, args{"extension_type": `"contoso.app"`})
	s := installed(t, putWipes, call)
	s.setElsewhere(fluxOn("a"))
	s.call(calls{"flux": call.with(args{"cluster_protected_settings": "{ b = " + secretsFile + " }"})})
	s.azure.Inject(forbids(http.MethodPatch, "/b/"))
	s.fails("apply", "-auto-approve")
	s.apply()
	assert.Equal(t, []string{"PATCH b", "PUT b"}, s.sent())
}

func TestAPrunedDeploymentIsSentAgainOnlyAfterALook(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, history := range map[string]func(*stack){
		"a resend": func(s *stack) { s.call(both(withSecrets.with(resend("1")))) },
		"a repaired rotation": func(s *stack) {
			s.setSecrets(map[string]string{secretKey: secretValue + "-2"})
			s.failsInHelm(http.MethodPatch)
		},
	} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, putWipes)
			s.setSecrets(map[string]string{secretKey: secretValue})
			s.call(both(withSecrets))
			s.apply()
			history(s)
			s.apply()
			s.passes(25 * time.Hour)
			s.plansNothing()
			s.setElsewhere(bothIDs...)
			s.azure.PruneHistory()
			s.looksFirst(bothIDs...)
		})
	}
}

func TestAnOldResendIsNoNewPermission(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	old := pin("1.0.0").with(resend("1"))
	parallel(t, "after a refused destroy", func(t *testing.T) {
		s := newStack(t, putWipes)
		s.call(both(old))
		s.apply()
		s.passes(25 * time.Hour)
		s.setElsewhere(bothIDs...)
		s.azure.Inject(forbids(http.MethodDelete, "/extensions/"), forbids(http.MethodDelete, "/extensions/"))
		s.fails("destroy", "-auto-approve")
		s.looksFirst(bothIDs...)
	})
	parallel(t, "in an adoption, or after it", func(t *testing.T) {
		s := newStack(t, putWipes)
		for _, id := range bothIDs {
			s.azure.Install(id, fakearm.Properties{Type: "microsoft.flux", Version: "1.0.0"})
		}
		s.setElsewhere(bothIDs...)
		s.write("import.tf", importBlock("root."+extensionAddress, bothIDs[0])+importBlock("many."+extensionAddress+`["one"]`, bothIDs[1]))
		s.call(both(old.with(adopting)))
		s.looksFirst(bothIDs...)
		s.call(both(old.with(pin("1.1.0"))))
		s.looksFirst(bothIDs...)
	})
	parallel(t, "from state format 7", func(t *testing.T) {
		s := newStack(t, putWipes)
		s.applyReleased(stateFormats["7"], both(old))
		s.passes(25 * time.Hour)
		s.setElsewhere(bothIDs...)
		s.call(both(old.with(pin("1.1.0"))))
		s.looksFirst(bothIDs...)
	})
	parallel(t, "for a cluster that is promoted later", func(t *testing.T) {
		fleet := func(second, canary string, more args) args {
			return multiCluster(map[string]string{"a": `ring = "canary"`, "b": second}, pin("1.0.0").with(more).with(args{"rings": "{ canary = " + pin(canary)["release"] + " }"}))
		}
		ordered := args{"upgrades": `{ canary = { resend = "1" } }`}
		s := installed(t, putWipes, fleet("", "1.0.0", nil))
		s.call(calls{"flux": fleet("", "1.1.0", ordered)})
		s.azure.Edit(fluxOn("a"), func(p *fakearm.Properties) { p.State = "Failed" })
		s.azure.Inject(forbids(http.MethodPost, "/deployments/"))
		s.fails("apply", "-auto-approve")
		s.passes(23 * time.Hour)
		s.apply()
		s.holds("Succeeded 1.1.0", fluxOn("a"))

		s.passes(2 * time.Hour)
		s.setElsewhere(fluxOn("b"))
		s.call(calls{"flux": fleet(`ring = "canary"`, "1.1.0", ordered)})
		s.looksFirst(fluxOn("b"))
	})
}

func TestEveryMessageThatAdvisesAResendNamesItsRisk(t *testing.T) {
	t.Parallel()
	var advised int
	for _, file := range hclFiles(t) {
		for line := range strings.Lines(read(t, file)) {
			if regexp.MustCompile(`resend a new text|A resend would|new one sends the whole call`).MatchString(line) {
				assert.Contains(t, line, "can overwrite", file)
				advised++
			}
		}
	}
	assert.Positive(t, advised)
}
