package test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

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
