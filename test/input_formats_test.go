package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestFluxFindsValuesThatItCannotUse(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	needsProviderOf(t, "modules/flux")
	const https, key, unusable = `https_user = "a", https_key = "b"`, `ssh_private_key = "-----BEGIN PRIVATE KEY-----"`, "unusable_value"
	at := func(url string) string { return "git = { url = " + quote(url) + " }" }
	git := func(fields string) string { return `git = { url = "ssh://git@example.com:22/a", ` + fields + " }" }
	plain := at("https://example.com/a")
	cases := []struct{ rule, source, kustomizations, credentials string }{
		{"credential_mismatch", plain, "", key},
		{"credential_mismatch", `git = { url = "https://example.com/a", ssh_known_hosts = "` + knownHosts + `" }`, "", ""},
		{"credential_mismatch", git(""), "", https},
		{"", `git = { url = ` + afterApply("ssh://git@example.com/a") + " }", "", key},
		{"secret_in_url", `git = { url = sensitive("https://a:` + secretValue + `@example.com/a") }`, "", ""},
		{"token_in_url", at("https://ghp_" + strings.Repeat("a", 36) + "@example.com/a"), "", ""},
		{"", at("https://contoso-platform-team@dev.example.com:8443/a@b"), "", https},
		{"", at("git@example.com:v3/a/b.git"), "", key},
		{unusable, at("ssh://git@example.com:v3/a"), "", ""},
		{unusable, at("https://github.com/a/b/tree/main/apps"), "", ""},
		{unusable, `bucket = { url = "https://example.com/apps", name = "apps" }, local_auth_reference = "a"`, "", ""},
		{unusable, `blob = { container_url = "https://a.blob.core.windows.net/Apps" }, local_auth_reference = "a"`, "", ""},
		{unusable, git(`reference_value = "refs/heads/main"`), "", ""},
		{unusable, git(`reference_type = "Tag", reference_value = "1.*"`), "", ""},
		{unusable, git(`reference_type = "semver", reference_value = "main"`), "", ""},
		{unusable, git(`reference_type = "commit", reference_value = "7d663a5"`), "", ""},
		{"", git(`reference_type = "semver", reference_value = ">= 1.0.0-rc.1 <2"`), "", ""},
		{"", git(`reference_value = "release/1.x", provider = "github", ssh_known_hosts = "# a comment\r\n` + knownHosts + `\r\n"`), "", key},
		{"needs_identity", `git = { url = "https://example.com/a", provider = "azure" }`, "", ""},
		{"wrong_format", git(`ssh_known_hosts = "` + encoded(knownHosts) + `"`), "", ""},
		{"wrong_format", plain, "", https + `, https_ca_cert = "ca.pem"`},
		{"wrong_format", plain, "", `https_user = "a", https_key = "` + encoded("a-plain-token") + `"`},
		{"", plain, "", `https_user = "a", https_key = "` + strings.Repeat("x7Qz", 13) + `", https_ca_cert = "-----BEGIN CERTIFICATE-----\na"`},
		{unusable, plain, `a = { path = "apps\\web" }`, ""},
		{unusable, plain, `a = { path = "../apps" }`, ""},
		{unusable, plain, `a = { path = "./apps/kustomization.yaml" }`, ""},
		{unusable, plain, `a = { substitute = sensitive({ "1st" = "a" }) }`, ""},
		{unusable, plain, `a = { substitute_from = [{ kind = "Secret", name = "flux-system/vars" }] }`, ""},
		{"suspect_value", git(`reference_value = "origin/main"`), "", ""},
		{"cleartext_credential", at("http://example.com/a"), "", https},
		{"cleartext_sign_in", at("http://example.com/a") + `, local_auth_reference = "a"`, "", ""},
		{"", plain, `a = { substitute = { HUB_TOKEN = "hub-login" } }`, ""},
		{unusable, at("ssh://ssh.dev.azure.com/org/project/repo"), "", ""},
		{unusable, at("git@dev.azure.com:v3/org/project/repo"), "", ""},
		{unusable, at("https://dev.azure.com/org/project"), "", ""},
		{unusable, at("https://github.com/contoso"), "", ""},
		{unusable, at("ssh://alice@github.com/contoso/apps"), "", ""},
		{"", at("ssh://git@ssh.dev.azure.com/v3/org/project/repo"), "", ""},
		{"", at("ssh://org@vs-ssh.visualstudio.com/v3/org/project/repo"), "", ""},
		{"", at("https://org@dev.azure.com/org/My%20Project/_git/repo"), "", ""},
		{"", at("git@github.com:contoso/apps.git"), "", ""},
		{"", at("git@github.com:42/apps.git"), "", ""},
		{"suspect_value", at("git@example.com:22/apps"), "", ""},
		{"suspect_value", at("https://dev.azure.com/org/project/_git/repo.git"), "", ""},
		{"suspect_value", at("git@ssh.dev.azure.com:v3/org/project/repo.git"), "", ""},
		{"wrong_format", git(""), "", `ssh_private_key = "` + openSSHKey("aes256-ctr") + `"`},
		{"", git(""), "", `ssh_private_key = "` + openSSHKey("none") + `"`},
		{"public_secret", plain, `a = { substitute = { DB_PASSWORD = sensitive("` + secretValue + `") } }`, ""},
		{"public_secret", plain, `a = { substitute = { storage = "AccountName=a;AccountKey=YWJjZGVmZ2hpamtsbW5vcA==" } }`, ""},
		{"", plain, `a = { substitute = { TLS_SECRET = "tls", USE_TOKEN = true, KEY = sensitive("a"), TOKEN_URL = "https://example.com" } }`, ""},
		{"dependency_cycle", plain, `a = { depends_on = ["b"] }, b = { depends_on = ["c"] }, c = { depends_on = ["a", "all"] }`, ""},
		{"", plain, `a = { path = "/my apps/v1.2/", depends_on = ["b", "all"], substitute = { _A1 = "a-b" } }, b = { path = ".", depends_on = ["all"] }`, ""},
	}
	var configurations, credentials strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&configurations, "case-%d = { %s, kustomizations = { all = {}, %s } }\n", i, c.source, c.kustomizations)
		fmt.Fprintf(&credentials, "case-%d = { %s }\n", i, c.credentials)
	}
	s := newStack(t, fakearm.Options{})
	call := fluxWith("flux", "{\n"+configurations.String()+"}", args{"credentials": "{\n" + credentials.String() + "}"})
	s.call(calls{"flux": call.with(args{"checks": `{ level = "warn", ignore = ["HUB_TOKEN"] }`})})
	findings := plannedOutput[moduleOutputs](t, s.plan(), "flux").Findings
	for i, c := range cases {
		about := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return !strings.Contains(f.Message, fmt.Sprintf(`"case-%d"`, i)) })
		assert.Equal(t, c.rule, strings.Join(rulesOf(about), " "), "%+v", c)
	}

	s.call(calls{"flux": call.with(args{"checks": `{ ignore = ["credential_mismatch"] }`})})
	assert.NotRegexp(t, `\[(credential_mismatch|cleartext_\w+)\]`, s.refuses("[secret_in_url]"))

	s.call(calls{"flux": fluxWith("flux", `{ a = { `+git(`ssh_known_hosts = "`+knownHosts+`"`)+`, local_auth_reference = "a", kustomizations = { all = {} } } }`, nil)})
	s.refuses("is not used beside local_auth_reference")
}

func TestBackupFindsContentsThatVeleroRefuses(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{"backup": backupOf("aks", args{"checks": warnOnly["checks"], "contents": `{
		included_namespaces     = ["shop", "team-*", "Billing", "a,b", ` + afterApply("late") + `]
		excluded_namespaces     = ["kube-system", "shop"]
		included_resource_types = ["v1/Secret"]
		excluded_resource_types = ["v1/Secret", "*"]
	}`})})
	var paths []string
	for _, f := range plannedOutput[moduleOutputs](t, s.plan(), "backup").Findings {
		paths = append(paths, strings.TrimPrefix(strings.Fields(f.Message)[0], "contents."))
	}
	assert.ElementsMatch(t, []string{"included_namespaces[2]", "included_namespaces[3]", "excluded_namespaces[1]", "excluded_resource_types[0]", "excluded_resource_types[1]"}, paths)
}

// openSSHKey is the start of a key in OpenSSH's format, whose header names its cipher.
func openSSHKey(cipher string) string {
	return `-----BEGIN OPENSSH PRIVATE KEY-----\n` + encoded(fmt.Sprintf("openssh-key-v1\x00\x00\x00\x00%c%s", len(cipher), cipher))
}

func TestAVerifierMustGetFilesThatItReads(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const (
		key, certificate = `"-----BEGIN PUBLIC KEY-----\na"`, `"-----BEGIN CERTIFICATE-----\na"`
		policy           = `"trustpolicy.json" = jsonencode({ trustPolicies = [] })`
	)
	cases := map[string]struct{ fields, says string }{
		"cosign":    {`keys = { "a.pub" = ` + key + ` }`, ""},
		"notation":  {`provider = "Notation", keys = { "a.crt" = ` + certificate + `, ` + policy + ` }`, ""},
		"no-policy": {`provider = "notation", keys = { "a.pem" = ` + certificate + ` }`, "lacks trustpolicy.json"},
		"no-crt":    {`provider = "notation", keys = { ` + policy + ` }`, "lacks a certificate"},
		"encoded":   {`provider = "notation", keys = { "a.crt" = base64encode(` + certificate + `), ` + policy + ` }`, "is not a PEM certificate"},
		"both":      {`keys = { "a.pub" = ` + key + ` }, oidc_identities = [{ issuer = "a", subject = "b" }]`, "is not used beside keys"},
	}
	all := calls{}
	for name, c := range cases {
		all[name] = syncing(warnOnly).with(args{"oci": `{ url = "oci://example.com/a", verification = { ` + c.fields + ` } }`})
	}
	s := newStack(t, fakearm.Options{})
	s.call(all)
	plan := s.plan()
	for name, c := range cases {
		findings := plannedOutput[moduleOutputs](t, plan, name).Findings
		if c.says == "" {
			assert.Empty(t, findings, name)
		} else if assert.Len(t, findings, 1, name) {
			assert.Contains(t, findings[0].Message, c.says)
		}
	}
}
