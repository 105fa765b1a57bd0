package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func valuesCall(t *testing.T, documents ...string) args {
	t.Helper()
	return args{"source": `"../modules/values"`, "values": strings.NewReplacer("${", "$${", "%{", "%%{").Replace(jsonText(t, documents))}
}

type valuesOutputs struct {
	Settings map[string]string `json:"settings"`
	LeftOut  []string          `json:"left_out"`
}

func withoutProviders(t *testing.T) *stack {
	t.Helper()
	s := open(t, "caller")
	s.Terraform.Providers = nil
	return s
}

func nested(depth int) string {
	return strings.Repeat(`{"a": `, depth) + "1" + strings.Repeat("}", depth)
}

func TestValuesMergeAndFlattenAsHelmReadsThem(t *testing.T) {
	t.Parallel()
	s := withoutProviders(t)
	s.call(calls{"values": valuesCall(t,
		"\ufeffkept: 1\r\ndeep: {a: 1, b: 2}\r\nlist: [a, b, c]\r\nremoved: {a: 1}\r\nscalar: 1\r\nmap: {a: 1}\r\nemptied: [a]\r\n",
		"# only a comment", "", "---",
		"deep: {b: 3, c: {}}\nlist: [{key: x}]\nremoved: null\nscalar: {a: on}\nmap: text\nkept2: {}\nemptied: []\nblank: ''",
		"deep: {}\nlabels:\n  example.com/a: a,b={c}\ndate: 2026-01-02\nlines: |\n  one\n  two\nbig: 12345678901234567890",
		"times: [2026-02-03 04:05:06, 2026-03-04T00:00:00+00:00, 2026-04-05T06:07:08.9Z, '2026-05-06T00:00:00Z', 'at 2026-05-06 07:08:', 2026-13-45 99:99]",
		nested(20),
	)})
	plan := s.plan()
	assert.Equal(t, valuesOutputs{
		Settings: map[string]string{
			"kept": "1", "deep.a": "1", "deep.b": "3", "list[0].key": "x", "scalar.a": "true", "map": "text",
			`labels.example\.com/a`: "a,b={c}", "date": "2026-01-02", "lines": "one\ntwo\n", "big": "12345678901234567890",
			"times[0]": "2026-02-03 04:05:06", "times[1]": "2026-03-04T00:00:00+00:00", "times[2]": "2026-04-05T06:07:08.9Z",
			"times[3]": "2026-05-06T00:00:00Z", "times[4]": "at 2026-05-06 07:08:", "times[5]": "2026-13-45 99:99",
			"a" + strings.Repeat(".a", 19): "1",
		},
		LeftOut: []string{"blank", "emptied"},
	}, plannedOutput[valuesOutputs](t, plan, "values"))
	assert.Equal(t, 1, strings.Count(plan.text, "Warning:"))
	assert.Contains(t, plan.text, "defaults apply: blank, emptied.")

	s.call(calls{"values": valuesCall(t, "mode: 0644\nport: 644\nquoted: '0644'\ntag: 1.10\nratio: 1.1\nsha: 1234e10\nmodes: [1, 0644]\nrules: [{apiGroups: [''], a: null}, {}]\n'a[0]': {}")})
	warned := s.run("plan")
	assert.Contains(t, warned, "as Helm reads them: mode, modes[1], sha, tag. For")
	assert.Contains(t, warned, "changes the meaning: rules[0].a, rules[0].apiGroups[0], rules[1]. Remove")
	assert.NotContains(t, warned, "defaults apply")
	s.call(calls{"values": valuesCall(t, nested(21))})
	assert.Contains(t, s.fails("plan"), "nests more than 20 levels deep")
}

func TestSensitiveValuesSuitTheProtectedMap(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue, secretKey + "-empty": ""})
	s.call(calls{
		"secret":  valuesCall(t).with(args{"values": `["a: b", sensitive(yamlencode(` + secretsFile + `))]`}),
		"unknown": valuesCall(t).with(args{"values": `[yamlencode({ c = ` + afterApply("d") + ` })]`}),
		"app":     {"extension_type": `"contoso.app"`, "configuration_protected_settings": "module.secret.settings", "configuration_settings": "module.unknown.settings"},
	})
	assert.Contains(t, s.fails("plan"), "Output refers to sensitive values")
	s.write("main_override.tf", sensitiveOutputs("secret"))
	applied := s.apply()
	assert.Contains(t, applied, "defaults apply: 1 sensitive paths.")
	assert.NotContains(t, applied, "known after apply on")
	held := s.azure.Extension(idOf("app")).Properties
	assert.Equal(t, map[string]string{"a": "b", secretKey: secretValue}, held.Protected)
	assert.Equal(t, map[string]string{"c": "d"}, held.Settings)
}

func TestTheArgoCDExampleSendsItsValuesFile(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "argocd", fakearm.Options{})
	s.apply()
	assert.Equal(t, map[string]string{
		"redis-ha.enabled": "false", `configs.params.application\.namespaces`: "default,argocd",
		`global.nodeSelector.kubernetes\.azure\.com/mode`: "system",
		"global.tolerations[0].key":                       "CriticalAddonsOnly", "global.tolerations[0].operator": "Exists", "global.tolerations[0].effect": "NoSchedule",
	}, s.azure.Extension(fakearm.ExtensionID(example.ClusterID, "argocd")).Properties.Settings)
}
