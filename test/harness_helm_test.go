package test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/toolchain"
)

const ownCharts = "fixtures/charts"

var charts = flag.String("charts", ownCharts, "a folder with the charts argo-cd and dapr")

// Azure very probably gives each value to Helm's --set parser with its commas escaped. Whether it escapes backslashes too is unknown.
var (
	commasEscaped      = strings.NewReplacer(",", `\,`)
	backslashesEscaped = strings.NewReplacer(",", `\,`, `\`, `\\`)
	waysIntoHelm       = []*strings.Replacer{commasEscaped, backslashesEscaped}
)

func asFlags(way *strings.Replacer, settings map[string]string) (flags []string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		flags = append(flags, "--set", key+"="+way.Replace(settings[key]))
	}
	return flags
}

// helmTemplate uses os/exec, since Terratest's Helm package would bring in client-go.
func helmTemplate(t testing.TB, chart string, flags []string) ([]byte, error) {
	program, err := toolchain.Program("PIN_HELM")
	if err != nil {
		return nil, err
	}
	var complaint strings.Builder
	command := exec.CommandContext(t.Context(), program, append([]string{"template", "argocd", chart, "--namespace", "argocd"}, flags...)...)
	command.Env, command.Stderr = []string{"HOME=" + t.TempDir()}, &complaint
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, &complaint)
	}
	return printed, nil
}

// kubeObject is what the tests read of an object. Like an API server, it refuses a boolean or a number where text belongs.
type kubeObject struct {
	Kind     string
	Metadata struct {
		Name                string
		Labels, Annotations map[string]string
		Finalizers          []string
	}
	Data, StringData map[string]string
	Spec             struct {
		Project            string
		Source, SyncPolicy json.RawMessage
		Replicas           int
		Template           struct {
			Spec struct {
				NodeSelector map[string]string
				Tolerations  []struct{ Key, Operator, Value string }
				Containers   []struct{ Env []variableOfPod }
			}
		}
	}
}

type variableOfPod struct{ Name, Value string }

// kubeObjects are by kind and name, such as "Secret/a".
type kubeObjects map[string]kubeObject

// render hands both maps of an extension to Helm in one way.
func render(t testing.TB, chart string, way *strings.Replacer, held fakearm.Properties) (kubeObjects, error) {
	printed, err := helmTemplate(t, filepath.Join(*charts, chart), append(asFlags(way, held.Settings), asFlags(way, held.Protected)...))
	objects := kubeObjects{}
	for decoder := yaml.NewDecoder(bytes.NewReader(printed)); err == nil; {
		var (
			document any // only to get from YAML to JSON, whose decoder converts no type
			object   kubeObject
		)
		if err = decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		}
		text, marshalErr := json.Marshal(document)
		err = errors.Join(err, marshalErr, json.Unmarshal(text, &object))
		objects[object.Kind+"/"+object.Metadata.Name] = object
	}
	return nil, err
}

// rendered gives the objects that the chart makes of an extension's settings, which must be the same in both ways.
func (s *stack) rendered(chart, id string) kubeObjects {
	s.t.Helper()
	var each []kubeObjects
	for _, way := range waysIntoHelm {
		objects, err := render(s.t, chart, way, s.azure.Extension(id).Properties)
		require.NoError(s.t, err, id)
		each = append(each, objects)
	}
	require.Equal(s.t, each[0], each[1], "%s depends on whether backslashes survive", id)
	return each[0]
}
