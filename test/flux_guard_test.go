package test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const configurationDiffers = "differs from the call, and only deleting it could change that"

func TestFluxGuardsItsConfigurations(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	two := func(cluster, apps, infra string) args {
		return fluxWith(cluster, fmt.Sprintf("{ apps = %s, infra = %s }", pruning(apps), pruning(infra)), nil)
	}
	s := installed(t, fakearm.Options{}, two("flux", "", ""))

	s.call(calls{"flux": two("flux", "namespace = "+afterApply("apps"), `scope = "cluster"`)})
	s.refuses(configurationDiffers, `apps, namespace: Azure has "apps", the call has "(unknown until apply)"`, `scope: Azure has "namespace", the call has "cluster"`)

	s.call(calls{"flux": two("flux", "", `scope = "cluster"`).with(guardOff)})
	s.azure.Remove(idOf("flux"))
	s.apply()
	assert.ElementsMatch(t, []string{"PUT extensions/flux", "DELETE fluxConfigurations/infra", "PUT fluxConfigurations/infra"}, summary(s.azure.TakeWrites()),
		"a lost extension returns under its configurations, and only the one that changed is replaced")

	s.azure.Remove(fakearm.ClusterID("flux"))
	s.call(calls{"flux": two("successor", "", "")})
	s.apply()
	assert.Equal(t, []string{"PUT successor", "PUT successor", "PUT successor"}, touched(s.azure.TakeWrites()))

	s.call(calls{"flux": fluxWith("successor", fmt.Sprintf("{ apps = %s, added = %[1]s }", pruning("")), adopting)})
	s.refuses("adopting is on: added.")
}

func TestARefusedRotationOfAFluxCredentialIsReportedAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	with := func(fields string) args {
		return fluxWith("flux", "{ apps = "+pruning(fields)+" }", args{"credentials": `{ apps = { https_user = "git", https_key = ` + secretsFile + `.other } }`})
	}
	s := installed(t, fakearm.Options{}, with(""))
	s.setSecrets(map[string]string{"other": secretValue + "-2"})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/fluxConfigurations/", Status: http.StatusForbidden})
	s.fails("apply", "-auto-approve")
	s.refuses("[unsent_secret]", "timeout_in_seconds = 601")

	s.call(calls{"flux": with("timeout_in_seconds = 601").with(args{"checks": `{ ignore = ["unsent_secret"] }`})})
	s.apply()
	writes := s.azure.TakeWrites()
	require.Equal(t, []string{"PUT fluxConfigurations/apps"}, summary(writes))
	assert.Equal(t, encoded(secretValue+"-2"), body[properties[fluxConfiguration]](t, writes[0]).Properties.Protected["httpsKey"])
	s.call(calls{"flux": with("timeout_in_seconds = 601")})
	s.plansNothing()
}
