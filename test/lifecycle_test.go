package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestCreateReplanAndDestroy(t *testing.T) {
	t.Parallel()
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue})
	s.call(calls{
		"flux": {"cluster_id": quote(strings.ToLower(fakearm.ClusterID("flux"))), "release": "null", "namespaces": "null", "configuration_settings": "null", "checks": "null"},
		"app": {
			"extension_type":                   `"Contoso.App"`,
			"release":                          `{ extension_version = "1.2.3" }`,
			"namespaces":                       `{ target_namespace = "app" }`,
			"configuration_settings":           `{ b = true, a = 2 }`,
			"configuration_protected_settings": secretsFile,
			"plan":                             `{ name = "gold", product = "app", publisher = "contoso", promotion_code = "free", version = "1" }`,
			"timeouts":                         `{ create = "45m" }`,
		},
	})

	plan := s.plan()
	assert.NotContains(t, plan.text, "Warning:")
	assert.Contains(t, plan.text, `create = "45m"`)
	s.applyPlan()

	sent := map[string]string{}
	for _, request := range s.azure.TakeWrites() {
		sent[request.Method+" "+request.Path] = string(request.Body)
	}
	require.Len(t, sent, 2)
	assert.JSONEq(t, `{"properties": {"extensionType": "microsoft.flux", "releaseTrain": "Stable", "autoUpgradeMinorVersion": true,
		"configurationSettings": null, "configurationProtectedSettings": null}}`, sent["PUT "+idOf("flux")])
	assert.JSONEq(t, fmt.Sprintf(`{
		"plan": {"name": "gold", "product": "app", "publisher": "contoso", "promotionCode": "free", "version": "1"},
		"properties": {"extensionType": "Contoso.App", "version": "1.2.3", "autoUpgradeMinorVersion": false, "scope": {"namespace": {"targetNamespace": "app"}},
			"configurationSettings": {"a": "2", "b": "true"}, "configurationProtectedSettings": {%q: %q}}}`, secretKey, secretValue), sent["PUT "+idOf("app")])

	// Each row is the output for the default call and for the full one.
	knownAtPlan := map[string][2]string{
		"name":                                 {`"flux"`, `"app"`},
		"cluster_id":                           {quote(fakearm.ClusterID("flux")), quote(fakearm.ClusterID("app"))},
		"cluster_name":                         {`"flux"`, `"app"`},
		"extension_type":                       {`"microsoft.flux"`, `"Contoso.App"`},
		"extension_version":                    {`null`, `"1.2.3"`},
		"release_train":                        {`null`, `null`},
		"version_is_pinned":                    {`false`, `true`},
		"auto_upgrade_minor_version_effective": {`true`, `false`},
		"release_train_effective":              {`"Stable"`, `null`},
		"follows_the_preview_train":            {`false`, `false`},
		"configuration_settings":               {`{}`, `{"a": "2", "b": "true"}`},
		"configuration_setting_keys":           {`[]`, `["a", "b"]`},
		"configuration_setting_count":          {`0`, `2`},
		"has_protected_settings":               {`false`, `true`},
		"protected_setting_count":              {`0`, `1`},
		"uses_marketplace_plan":                {`false`, `true`},
		"plan_identifier":                      {`null`, `"contoso/app/gold"`},
		"findings":                             {`[]`, `[]`},
	}
	fromAzure := map[string][2]string{
		"id":                                 {quote(idOf("flux")), quote(idOf("app"))},
		"current_version":                    {quote(fakearm.LatestVersion), `"1.2.3"`},
		"release_namespace":                  {`"flux-system"`, `null`},
		"target_namespace":                   {`null`, `"app"`},
		"implied_installation_scope":         {`"cluster"`, `"namespace"`},
		"installs_into_namespace":            {`"flux-system"`, `"app"`},
		"unmanaged_setting_keys":             {`[]`, `[]`},
		"has_aks_assigned_identity":          {`true`, `true`},
		"aks_assigned_identity_principal_id": {quote(s.azure.Extension(idOf("flux")).Properties.Identity.PrincipalID), quote(s.azure.Extension(idOf("app")).Properties.Identity.PrincipalID)},
	}
	for i, call := range []string{"flux", "app"} {
		planned, applied := plannedOutput[map[string]json.RawMessage](t, plan, call), output[map[string]json.RawMessage](s, call)
		assert.Len(t, applied, 35)
		for name, expected := range knownAtPlan {
			assert.JSONEq(t, expected[i], string(planned[name]), "%s.%s at plan", call, name)
			assert.JSONEq(t, expected[i], string(applied[name]), "%s.%s", call, name)
		}
		for name, expected := range fromAzure {
			assert.JSONEq(t, expected[i], string(applied[name]), "%s.%s", call, name)
		}
	}
	assert.Equal(t, "app", plannedOutput[moduleOutputs](t, plan, "app").Namespace, "a given namespace is known at plan")

	s.plansNothing()
	s.destroy()
	assert.ElementsMatch(t, []string{"DELETE extensions/flux", "DELETE extensions/app"}, summary(s.azure.TakeWrites()))
	assert.Empty(t, s.azure.IDs())
}

func TestWithTheGuardOffOnlyARealChangeReinstalls(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, options := range map[string]fakearm.Options{
		"Azure keeps letter case":                              {},
		"Azure answers in lower case and gives a pin no train": {AnswersInLowerCase: true, NoTrainWhenPinned: true},
	} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, options)
			s.setSecrets(map[string]string{secretKey: secretValue})
			before, _ := callsAround(nil)
			s.call(before)
			s.apply()

			_, after := callsAround(guardOff)
			s.call(after)
			var ordered []string
			fixed := map[string]bool{}
			for name, c := range changes {
				if c.action == "" {
					ordered = append(ordered, "-replace=module."+name+"."+extensionAddress)
				}
				for input := range c.to {
					fixed[input] = fixed[input] || c.refusal != ""
				}
			}
			assert.Equal(t, len(ordered), strings.Count(s.fails("plan"), onlyAReinstall))

			plan := s.plan(ordered...)
			for name, c := range changes {
				assert.Equal(t, cmp.Or(c.action, "replace"), plan.actions()[name], name)
			}
			maps.DeleteFunc(fixed, func(_ string, is bool) bool { return !is })
			assert.ElementsMatch(t, slices.Collect(maps.Keys(fixed)), plannedOutput[moduleOutputs](t, plan, "name").ForceNewInputs)
			s.applyPlan()
			assert.True(t, output[moduleOutputs](s, "train_case").FollowsPreview)
			s.run("plan", "-detailed-exitcode")
		})
	}
}

func TestWhatAzureChangesByItself(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{NoAssignedIdentity: true, AnswersInLowerCase: true})
	guarded := args{"extension_type": `"Microsoft.Flux"`}
	s.call(calls{"upgraded": guarded, "deleted": guarded})
	s.apply()
	outputs := output[moduleOutputs](s, "upgraded")
	assert.Nil(t, outputs.PrincipalID)
	assert.False(t, outputs.HasIdentity)

	s.azure.Edit(idOf("upgraded"), func(p *fakearm.Properties) { p.CurrentVersion = "1.25.0" })
	s.azure.Remove(idOf("deleted"))
	s.azure.TakeRequests()
	s.apply()
	assert.Equal(t, []string{"PUT extensions/deleted"}, summary(s.azure.TakeWrites()))
	assert.Equal(t, "1.25.0", output[moduleOutputs](s, "upgraded").CurrentVersion)
}
