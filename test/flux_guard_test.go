package test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const configurationsWouldGo = "would be deleted and created again, and prevent_replacement is on: "

func TestFluxGuardsItsConfigurations(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	two := func(cluster, apps, infra string) calls {
		return calls{"flux": fluxWith(cluster, fmt.Sprintf("{ apps = %s, infra = %s }", pruning(apps), pruning(infra)), nil)}
	}
	s := installed(t, fakearm.Options{}, two("flux", "", "")["flux"])

	s.call(two("flux", `namespace = "other"`, `scope = "cluster"`))
	s.refuses(configurationsWouldGo + "apps, infra.")
	s.call(two("flux", "namespace = "+afterApply("apps"), ""))
	s.refuses(configurationsWouldGo + "apps.")

	s.call(two("flux", "", ""))
	s.azure.Remove(idOf("flux"))
	s.refuses(configurationsWouldGo+"apps, infra.", "bring it back alone first")
	s.follow("Flux deleted under its configurations")
	assert.Equal(t, []string{"PUT extensions/flux"}, summary(s.azure.TakeWrites()))

	s.azure.Remove(fakearm.ClusterID("flux"))
	s.call(two("successor", "", ""))
	s.apply()
	assert.Equal(t, []string{"PUT successor", "PUT successor", "PUT successor"}, touched(s.azure.TakeWrites()))

	s.call(calls{"flux": fluxWith("successor", fmt.Sprintf("{ apps = %s, added = %[1]s }", pruning("")), adopting)})
	s.refuses("would be created or replaced, and adopting is on: added.")
	s.call(calls{"flux": fluxWith("successor", "{ apps = "+pruning("sync_interval_in_seconds = 60")+" }", adopting)})
	s.apply()
	assert.ElementsMatch(t, []string{"DELETE fluxConfigurations/infra", "PUT fluxConfigurations/apps"}, summary(s.azure.TakeWrites()))
}

func TestAConfigurationIsGuardedAlthoughItsSiblingFailed(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	three := func(q string) calls {
		return calls{"flux": fluxWith("flux", fmt.Sprintf("{ p = %s, q = %s, r = %[1]s }", pruning(""), pruning(q)), nil)}
	}
	s := installed(t, fakearm.Options{}, fluxWith("flux", "{ p = "+pruning("")+" }", nil))
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/fluxConfigurations/r", Status: http.StatusForbidden})
	s.call(three(""))
	s.fails("apply", "-auto-approve")

	s.call(three(`namespace = "other"`))
	s.refuses(configurationsWouldGo + "q.")
	s.call(three(""))
	s.apply()
	assert.Equal(t, []string{"PUT fluxConfigurations/r"}, summary(s.azure.TakeWrites()))
}

func TestARefusedRotationOfAFluxCredentialIsReportedAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	s := installed(t, fakearm.Options{}, fluxWith("flux", "{ apps = "+pruning("")+" }", args{
		"credentials": `{ apps = { https_user = "git", https_key = ` + secretsFile + `.other } }`,
	}))
	s.setSecrets(map[string]string{"other": secretValue + "-2"})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/fluxConfigurations/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	assert.Contains(t, s.run("plan"), "[unsent_secret]")

	s.azure.TakeRequests()
	s.follow("A failed update of a Flux configuration")
	writes := s.azure.TakeWrites()
	require.Equal(t, []string{"PUT fluxConfigurations/apps"}, summary(writes))
	assert.Equal(t, encoded(secretValue+"-2"), body[properties[fluxConfiguration]](t, writes[0]).Properties.Protected["httpsKey"])
	s.plansNothing()
}
