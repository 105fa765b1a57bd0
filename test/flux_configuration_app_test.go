package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestAGitHubAppIsOneEditFromEveryOtherSignIn(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{FillsInDefaults: true})
	stored := func(value string) string { return quote(s.azure.PutSecret(example.KeyVaultID, "git", value)) }
	app := func(fields, version string) args {
		return publicGit.with(fromApp(fields + `, private_key = { name = "git", version = ` + version + ` }`))
	}
	const viaApp = `"localAuthRef":"apps-protected-parameters","provider":"GitHub"`
	ids := fmt.Sprintf(`"githubAppID":%q,"githubAppInstallationID":%q`, encoded("123"), encoded("98765432101"))
	rotated := example.PrivateKey + "\n"

	for _, step := range []struct {
		call      args
		protected string
	}{
		{overHTTPS.with(fromVault("https_key", stored(secretValue))), `"httpsKey":` + quote(encoded(secretValue))},
		{app(`app_id = 123, installation_id = 98765432101`, stored(example.PrivateKey)), ids + `,"githubAppPrivateKey":` + quote(encoded(example.PrivateKey))},
		{fromGit(`url = "git@example.com:a/b"`).with(fromVault("ssh_private_key", stored(example.PrivateKey))), `"sshPrivateKey":` + quote(encoded(example.PrivateKey))},
		{
			app(`app_id = "123", installation_id = `+afterApply("98765432101")+`, base_url = "https://example.com/api/v3"`, stored(rotated)),
			`"githubAppBaseURL":` + quote(encoded("https://example.com/api/v3")) + "," + ids + `,"githubAppPrivateKey":` + quote(encoded(rotated)),
		},
		{app(`app_id = 123, installation_id = 98765432101`, stored(example.PrivateKey)), ids + `,"githubAppPrivateKey":` + quote(encoded(example.PrivateKey))},
	} {
		s.call(calls{"apps": syncing(step.call)})
		plan := s.plan()
		s.applyPlan()
		writes := s.configurationWrites()
		assert.NotContains(t, writes, "DELETE")
		assert.Contains(t, writes[len(writes)-1], `"configurationProtectedSettings":{`+step.protected+"}")
		assert.Equal(t, strings.Contains(step.protected, "githubApp"), strings.Contains(writes[len(writes)-1], viaApp))
		s.holdsNoSecret(plan.Plan, example.PrivateKey, rotated)
		s.plansNothing()
	}

	require.NoError(t, s.azure.Rewrite(appsID("aks"), "apps-protected-parameters", "other"))
	assert.Contains(t, s.apply(), `"git.local_auth_reference" = "differs in Azure"`)
	s.sends(viaApp)
}

func TestAGitHubAppGetsItsPrivateCAWhereFluxLooks(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.azure.PutSecret(example.KeyVaultID, "git", example.PrivateKey)
	const ca = "-----BEGIN CERTIFICATE-----\na\n"
	call := calls{"apps": syncing(fromGit(`url = "https://example.com/a", https_ca_cert = ` + quote(ca))).with(fromApp(`app_id = 1, installation_id = 2, private_key = { name = "git" }`))}
	s.applyReleased(stateFormats["6"], call)
	s.call(call)
	s.apply()
	s.sends(`"ca.crt":` + quote(encoded(ca)))
	s.plansNothing()
}

func TestTheSignInsOfTheReadmeApply(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for heading, sent := range map[string]string{"A GitHub App": `"githubAppID"`, "Azure DevOps": `"provider":"Azure"`} {
		parallel(t, heading, func(t *testing.T) {
			s := newStack(t, fakearm.Options{})
			version := s.azure.PutSecret(example.KeyVaultID, "github-app", example.PrivateKey)
			text := s.documented(configurationPage, heading, "hcl")
			call := sourceOf(blocks(parseText(t, heading, text), "module")[0].Body, text)
			s.write("variables.tf", fmt.Sprintf("variable \"key_vault_id\" { default = %q }\nvariable \"key_version\" { default = %q }", example.KeyVaultID, version))
			s.call(calls{"apps": call.with(ready("flux-configuration", "aks", strict))})
			s.apply()
			s.sends("placeholder", sent)
		})
	}
}
