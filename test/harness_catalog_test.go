package test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// catalogCase is a call to modules/catalog, and the one rule that it is about.
type catalogCase struct {
	rule      string
	says      string // a part of the message, or "" if the rule must stay quiet
	kind      string // the extension type
	public    string // the body of an HCL map
	protected []string
	more      args
}

const (
	flux    = "microsoft.flux"
	dapr    = "Microsoft.Dapr"
	argo    = "Microsoft.ArgoCD"
	azureML = "Microsoft.AzureML.Kubernetes"
	backup  = "microsoft.dataprotection.kubernetes"
	other   = "Contoso.App"
)

// judge plans calls to modules/catalog, which needs no provider, and returns their findings.
func judge(t *testing.T, cases []catalogCase) [][]finding {
	t.Helper()
	all := calls{}
	for i, c := range cases {
		all[fmt.Sprint("case", i)] = args{
			"source":         `"../modules/catalog"`,
			"name":           `"app"`,
			"extension_type": quote(c.kind),
			"settings":       "{ this = { " + c.public + " } }",
			"protected_keys": "{ this = " + jsonText(t, append([]string{}, c.protected...)) + " }",
		}.with(c.more)
	}
	s := withoutProviders(t)
	s.call(all)
	plan := s.plan()

	found := make([][]finding, len(cases))
	for i := range cases {
		found[i] = plannedOutput[moduleOutputs](t, plan, fmt.Sprint("case", i)).Findings
		require.NotNil(t, found[i], "findings are unknown at plan for %+v", cases[i])
	}
	return found
}

func keyOfSegments(count int) map[string]string {
	return map[string]string{"a" + strings.Repeat(".a", count-1): "value"}
}

// chainOfKeys gives a, a.a, a.a.a and so on, each the parent of all that follow.
func chainOfKeys(count int) map[string]string {
	settings := map[string]string{}
	for i := range count {
		maps.Copy(settings, keyOfSegments(i+1))
	}
	return settings
}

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
