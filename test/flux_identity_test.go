package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAHandBuiltIdentityIsAdoptedWithoutADelete(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	for module, c := range map[string]struct{ account, fields string }{
		"flux":   {"flux-system:source-controller", `federated_controllers = ["source"]`},
		"argocd": {"argocd:argocd-repo-server", ""},
	} {
		parallel(t, module, func(t *testing.T) {
			s := newStack(t, fakearm.Options{})
			s.write("main.tf", fmt.Sprintf(`
				resource "azurerm_federated_identity_credential" "source" {
					name                      = "by-hand"
					user_assigned_identity_id = %q
					issuer                    = %q
					subject                   = "system:serviceaccount:%s"
					audience                  = ["api://AzureADTokenExchange"]
				}
				resource "azurerm_role_assignment" "pull" {
					scope                = %q
					role_definition_name = "AcrPull"
					principal_id         = %q
					description          = "By hand"
				}`, example.IdentityID, example.Issuer, c.account, example.RegistryID, example.IdentityPrincipal))
			s.init()
			s.apply()
			for _, role := range matching(s.azure.TakeWrites(), "/roleAssignments/") {
				assert.NoError(t, s.azure.Rewrite(role.Path, `"principalType":"ServicePrincipal"`, `"principalType":""`))
			}

			s.write("moved.tf", strings.NewReplacer("module.flux", "module."+module, "source-controller", strings.Split(c.account, ":")[1]).
				Replace(s.documented(operationsPage, "Adopt a hand-built identity", "hcl")))
			s.call(calls{module: ready(module, "aks", args{"workload_identity": identityWith(`registry_ids = { main = ` + quote(example.RegistryID) + ` }, ` + c.fields)})})
			s.apply()
			assert.Equal(t, []string{"PUT extensions/" + module}, summary(s.azure.TakeWrites()))
			s.plansNothing()
		})
	}
}

func TestEveryReadyModuleGivesTheExtensionsPrincipal(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	all := calls{"dapr": ready("dapr", "dapr", nil), "azureml": azureMLWith("azureml", args{"training_enabled": "true"})}
	for _, module := range []string{"flux", "argocd"} {
		if includes(t, "modules/"+module) {
			all[module] = ready(module, module, nil)
		}
	}
	s.call(all)
	s.apply()
	for name := range all {
		assert.Equal(t, new(s.azure.Extension(idOf(name)).Properties.Identity.PrincipalID), output[moduleOutputs](s, name).PrincipalID, name)
	}
}
