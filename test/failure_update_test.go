package test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// These are the histories that the table of edits and faults cannot spell.

func TestAFirstSecretIsSentAgainAfterATargetAndUnderCreateBeforeDestroy(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{DropsFailedPatch: true})
	s.write("first.tf", createsFirst("many"))
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.call(both(withSecrets.with(args{"configuration_protected_settings": ""})))
	s.apply()

	s.call(both(withSecrets))
	s.azure.Inject(helmFails, helmFails)
	s.fails("apply", "-auto-approve", "-target=module.root."+extensionAddress, "-target=module.many."+extensionAddress)
	again := fakearm.Fault{Method: http.MethodPut, Path: "/extensions/", Failure: helmFails.Failure}
	s.azure.Inject(again, again)
	s.fails("apply", "-auto-approve")
	s.apply()
	for _, id := range bothIDs {
		assert.Equal(t, map[string]string{secretKey: secretValue}, s.azure.Extension(id).Properties.Protected)
	}
	s.plansNothing()
}

func TestAFailedRotationIsSentAgainOnlyToTheClustersThatHaveTheSecret(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := installed(t, fakearm.Options{}, multiCluster(map[string]string{"a": "", "b": ""}, args{
		"extension_type": `"contoso.app"`, "configuration_protected_settings": `{ shared = "a" }`, "cluster_protected_settings": "{ b = " + secretsFile + " }",
	}))
	s.setSecrets(map[string]string{secretKey: secretValue + "-2", "other": secretValue})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPatch, Path: "/b/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.apply()
	assert.Equal(t, []string{"PATCH b", "PUT b"}, s.sent())
	assert.Equal(t, secretValue+"-2", s.azure.Extension(fluxOn("b")).Properties.Protected[secretKey])
}

func TestAFluxCredentialThatArrivedCanBeLetThrough(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	credentials := args{"credentials": `{ p = { https_user = "git", https_key = ` + secretsFile + `.other } }`}
	s := installed(t, fakearm.Options{}, fluxWith("flux", "{ p = "+pruning("")+" }", credentials))
	s.setSecrets(map[string]string{"other": secretValue + "-2"})
	call := fluxWith("flux", fmt.Sprintf("{ p = %s, q = %[1]s }", pruning("")), credentials)
	s.call(calls{"flux": call})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/fluxConfigurations/q", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.refuses("[unsent_secret]", `If that apply failed on something else and updated "p", let this finding through for one apply`)

	s.call(calls{"flux": call.with(args{"checks": `{ ignore = ["unsent_secret"] }`})})
	s.apply()
	assert.Equal(t, []string{"PUT fluxConfigurations/q"}, summary(matching(s.azure.TakeWrites(), "/fluxConfigurations/")))
	s.call(calls{"flux": call})
	s.plansNothing()
}

func TestAStrayKeyOnOneClusterHoldsBackNothingThatWaitsForTheExtensions(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "flux-fleet", fakearm.Options{})
	s.apply()
	extension := matching(s.azure.TakeWrites(), "/extensions/")[0].Path
	s.azure.Edit(extension, func(p *fakearm.Properties) { p.Settings = map[string]string{"stray": "x"} })
	s.write("edit_override.tf", `module "platform" { timeout_in_seconds = 601 }`)
	assert.Contains(t, s.fails("apply", "-auto-approve"), "[unmanaged_setting]")
	assert.NotEmpty(t, matching(s.azure.TakeWrites(), "/fluxConfigurations/"))
}

func TestWhatAPlanPrintsCannotConfirmAGuessAtASensitiveSetting(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	hidden := setting(`sensitive("1")`)
	s.call(calls{"one": hidden, "two": hidden})
	s.write("main_override.tf", sensitiveOutputs("one", "two"))
	s.apply()
	digests := map[string]bool{}
	for _, change := range s.plan().ResourceChanges {
		if change.Name == "settings_sent" {
			digests[strings.Split(jsonText(t, change.Change.After), `"input":"`)[1][:16]] = true
		}
	}
	assert.Len(t, digests, 2, "the same settings give each call another digest")
	assert.NotContains(t, digests, fmt.Sprintf("%x", sha256.Sum256([]byte(`{"a":"1"}`)))[:16])
}
