package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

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
	).with(args{"skip_empty_values": "true"})})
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
	assert.NotContains(t, plan.text, "Warning:")
}

func TestASubchartGetsItsOwnValuesAndTheGlobals(t *testing.T) {
	t.Parallel()
	s := withoutProviders(t)
	call := valuesCall(t,
		"global: {domain: outer, tag: 1.10}\nargo-cd: {global: {domain: inner, own: a}, server: {replicas: 2, port: 0x1F}}\nrollouts: {a: ''}\n",
		"argo-cd:\r\n  server: {port: 80}\r\nextra: 1\r\n", "# only a comment",
	)
	s.call(calls{"values": call.with(args{"subchart": `"argo-cd"`})})
	assert.Equal(t, valuesOutputs{
		Settings: map[string]string{"global.domain": "outer", "global.own": "a", "global.tag": "1.10", "server.replicas": "2", "server.port": "80"},
		LeftOut:  []string{"extra", "rollouts"},
	}, plannedOutput[valuesOutputs](t, s.plan(), "values"))

	s.call(calls{"values": call.with(args{"subchart": `"Argo-CD"`})})
	assert.Contains(t, s.fails("plan"), "The keys at the top are: argo-cd, extra, global, rollouts.")
}

func TestAValueIsSentAsWrittenOrRefusedByItsPath(t *testing.T) {
	t.Parallel()
	s := withoutProviders(t)
	s.call(calls{"values": valuesCall(t, `---
# Released 2026-01-02T00:00:00Z
date: 2026-01-02
tag: # the image's
  1.10
numbers: ["0644", &n 1234e10, *n, -1_000, "a 1\u00e9", !!str 1.0]
010: {1.50: x}
script: |2
    1.10 !!binary
texts: {tagged: !!str 0x1F, zero: 0, half: 0.5, said: mode 0644}
block: |-
  0644
embedded: |-
  <<: [*a, *b]
resources: {}
volumes: [{name: tmp, emptyDir: {}, medium: null}]
--- # the end
`)})
	plan := s.plan()
	assert.Equal(t, map[string]string{
		"date": "2026-01-02", "tag": "1.10", `010.1\.50`: "x", "script": "  1.10 !!binary\n", "volumes[0].name": "tmp",
		"texts.tagged": "0x1F", "texts.zero": "0", "texts.half": "0.5", "texts.said": "mode 0644", "block": "0644", "embedded": "<<: [*a, *b]",
		"numbers[0]": "0644", "numbers[1]": "1234e10", "numbers[2]": "1234e10", "numbers[3]": "-1_000", "numbers[4]": "a 1é", "numbers[5]": "1.0",
	}, plannedOutput[valuesOutputs](t, plan, "values").Settings)
	assert.NotContains(t, plan.text, "Warning:")

	faulty := valuesCall(t, "rules: [{apiGroups: [''], verbs: [get]}, {}]\nfrom: [{a: b, podSelector: {}}]\nblank: ''\nnone: []\nmodes: [0644, 0x1F]\nmode: 0o600\nblob: !!binary |\n  aGk=", nested(21))
	s.call(calls{"values": faulty})
	refusal := s.fails("plan")
	for _, words := range []string{"another meaning: rules[0].apiGroups[0], rules[1]. Remove", "in place of these: blank, from[0].podSelector, none. Remove", "cannot be sent: blob. Write", "as text: mode, modes[0], modes[1]. Write the decimal", "more than 20 levels"} {
		assert.Contains(t, refusal, words)
	}
	s.call(calls{"values": faulty.with(args{"skip_empty_values": "true"})})
	refusal = s.fails("plan")
	assert.Contains(t, refusal, "rules[0].apiGroups[0]", "a hole stays an error")
	assert.NotContains(t, refusal, "in place of these")
}

func TestSensitiveValuesSuitTheProtectedMap(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{secretKey: secretValue, secretKey + "-empty": ""})
	all := calls{
		"secret":  valuesCall(t).with(args{"values": `["a: b", sensitive(yamlencode(` + secretsFile + `))]`}),
		"unknown": valuesCall(t).with(args{"values": `[yamlencode({ c = ` + afterApply("d") + ` })]`}),
		"app":     {"extension_type": `"contoso.app"`, "configuration_protected_settings": "module.secret.settings", "configuration_settings": "module.unknown.settings"},
	}
	s.call(all)
	assert.Contains(t, s.fails("plan"), "in place of these: 1 sensitive paths.")
	all["secret"]["skip_empty_values"] = "true"
	s.call(all)
	assert.Contains(t, s.fails("plan"), "Output refers to sensitive values")
	s.write("main_override.tf", sensitiveOutputs("secret"))
	applied := s.apply()
	assert.NotContains(t, applied, "known after apply on")
	held := s.azure.Extension(idOf("app")).Properties
	assert.Equal(t, map[string]string{"a": "b", secretKey: secretValue}, held.Protected)
	assert.Equal(t, map[string]string{"c": "d"}, held.Settings)
}
