package test

import (
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/armengine"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

var (
	planTime        = regexp.MustCompile(`\b20\d{12}\b`)
	ranInTheStandIn sync.Map // by a history's name, what it deployed, which spares the engine's test a run
)

func nameOf(history func(*stack)) string {
	return strings.TrimPrefix(path.Ext(runtime.FuncForPC(reflect.ValueOf(history).Pointer()).Name()), ".")
}

// deployedBy runs a history on the harsher side of the stand-in's switches, and lists what its deployments wrote.
func deployedBy(t *testing.T, history func(*stack), engine *armengine.Engine) (writes []string) {
	t.Helper()
	s := newStack(t, fakearm.Options{Engine: engine, ProtectionStates: protectedAtOnce.ProtectionStates, PutDropsOmitted: true, FailsInstances: true})
	history(s)
	for _, deployed := range s.azure.Deployments() {
		writes = append(writes, planTime.ReplaceAllString(deployed.What+" "+canonical(t, deployed.Body), "<time>"))
	}
	return slices.Sorted(slices.Values(writes))
}

// runsInTheStandIn is the whole test of a history that the engine's test runs too.
func runsInTheStandIn(t *testing.T, history func(*stack)) {
	t.Helper()
	t.Parallel()
	skipIfShort(t)
	ranInTheStandIn.Store(nameOf(history), deployedBy(t, history, nil))
}
