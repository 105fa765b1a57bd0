package test

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// attempt is a test whose failures and clean-up go to rapid, so that rapid can shrink the history.
type attempt struct {
	testing.TB
	r *rapid.T
}

func (a attempt) Errorf(format string, args ...any) { a.r.Errorf(format, args...) }
func (a attempt) FailNow()                          { a.r.FailNow() }

// history is one stack, and what its author has asked for so far.
type history struct {
	*stack
	r        *rapid.T
	subject  modelSubject
	releases map[string]string // a pin or a train, by ring
	name     string            // of the extension
	setting  int
	days     int
	resends  int
	renames  map[string]int // by ring
	moves    string         // the moved blocks for those
}

// modelSubject is a guarded module. Each of its clusters is alone in a ring of the same name.
type modelSubject struct {
	rings     []string
	extension string // the address inside the call
	call      func(h *history) args
}

func (h *history) pick(what string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(h.r, what)
}

func (h *history) hasKeys() bool { return len(h.subject.rings) > 1 }

// label is a ring's key in clusters, or else the name of the call. A rename changes it.
func (h *history) label(ring string) string { return ring + strings.Repeat("_", h.renames[ring]) }

// movable is the address that a moved block names for a ring.
func (h *history) movable(ring string) string {
	if h.hasKeys() {
		return onCluster(h.label(ring))
	}
	return "module." + h.label(ring)
}

func (h *history) address(ring string) string { return h.movable(ring) + h.subject.extension }

func (h *history) id(ring string) string { return fakearm.ExtensionID(fakearm.ClusterID(ring), "flux") }

func (h *history) release(ring string) string {
	if strings.Contains(h.releases[ring], ".") {
		return pin(h.releases[ring])["release"]
	}
	return train(h.releases[ring])["release"]
}

// describe writes the call, which sets no option of the guard.
func (h *history) describe() {
	call := h.subject.call(h).with(args{"name": quote(h.name), "configuration_settings": fmt.Sprintf("{ a = %d }", h.setting)})
	if step := fmt.Sprintf(`{ resend = "%d" }`, h.resends); h.resends > 0 && h.hasKeys() {
		call["upgrades"] = "{ canary = " + step + ", prod = " + step + " }"
	} else if h.resends > 0 {
		call["upgrade"] = step
	}
	h.call(calls{h.label("flux"): call.completed("flux")})
	h.write("moved.tf", h.moves)
}

var modelSubjects = map[string]modelSubject{
	"root": {[]string{"flux"}, "." + extensionAddress, func(h *history) args { return args{"release": h.release("flux")} }},
	"backup": {[]string{"flux"}, ".module.extension." + extensionAddress, func(h *history) args {
		return backupOf("flux", noSharedRoles.with(args{"release": h.release("flux"), "schedule": fmt.Sprintf("{ retention_days = %d }", h.days), "names": `{ policy = "policy" }`}))
	}},
	"multi-cluster": {[]string{"canary", "prod"}, "", func(h *history) args {
		clusters := map[string]string{}
		for _, ring := range h.subject.rings {
			clusters[h.label(ring)] = at(ring) + ", ring = " + quote(ring)
		}
		return multiCluster(clusters, args{"rings": fmt.Sprintf("{ canary = %s, prod = %s }", h.release("canary"), h.release("prod"))})
	}},
}

// disturb makes one change to the call or to Azure. It returns how to undo one that the guard refuses.
func (h *history) disturb() (undo func()) {
	ring := h.pick("ring", h.subject.rings...)
	exists := h.azure.Extension(h.id(ring)).ID != ""
	switch change := h.pick("change", "release", "pin in Azure", "name", "setting", "retention", "deleted in Azure"); {
	case change == "release":
		h.releases[ring] = h.pick("release", "1.1.0", "Stable", "1.0.0", "Preview")
	case change == "setting":
		h.setting++
	case change == "name" && exists:
		h.name = "other"
		return func() { h.name = "flux" }
	case change == "retention":
		h.days++
	case change == "pin in Azure" && exists:
		h.azure.Edit(h.id(ring), pinInAzure("1.3.0"))
	case change == "deleted in Azure":
		h.azure.Remove(h.id(ring))
	}
	return func() {}
}

// The last is Terraform's own, for a -target while a move is pending.
var refusals = regexp.MustCompile(`differs from the call|excluded by targeting`)

var ways = []string{"upgrade that fails", "plain", "-replace", "rename", "-target the extension", "-target the module"}

// step runs one apply in some way, and checks what it deleted and that a green one leaves nothing undone. It returns how that went.
func (h *history) step(way string) string {
	ring := h.pick("ring", h.subject.rings...)
	var flags []string
	switch way {
	case "upgrade that fails":
		if h.azure.Extension(h.id(ring)).ID != "" {
			h.releases[ring] = fmt.Sprintf("2.%d.0", h.setting)
			h.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: h.id(ring), Failure: "injected fault"})
		}
	case "rename":
		from := h.movable(ring)
		h.renames[ring]++
		h.moves += fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, h.movable(ring))
	case "-replace":
		h.name = "flux"
		flags = []string{"-replace=" + h.address(ring)}
	case "-target the module":
		flags = []string{"-target=module." + h.label("flux")}
	case "-target the extension":
		flags = []string{"-target=" + h.address(ring)}
	}
	h.describe()
	if method := h.pick("fault", "", http.MethodPatch, http.MethodPut, http.MethodDelete); method != "" {
		h.azure.Inject(fakearm.Fault{Method: method, Path: "/extensions/", Status: http.StatusForbidden})
	}
	defer h.azure.ClearFaults()

	h.azure.TakeRequests()
	printed, err := h.try("apply", append(flags, "-auto-approve")...)
	writes := h.azure.TakeWrites()
	for _, write := range writes {
		// A role follows the extension's principal, and a deployment is only an entry in the history.
		if write.Method == http.MethodDelete && !strings.Contains(write.Path, "/roleAssignments/") && !strings.Contains(write.Path, "/deployments/") {
			require.True(h.t, way == "-replace" && write.Path == h.id(ring), "a DELETE of %s that nobody ordered: %s", write.Path, printed)
		}
	}
	switch {
	case err != nil && strings.Contains(printed, cannotRead):
		h.resends++ // the step that the error names
		return "failed"
	case err != nil && strings.Contains(printed, "injected fault"):
		return "failed"
	case err != nil:
		require.Regexp(h.t, refusals, printed)
		require.Empty(h.t, summary(writes), "a refused run sent something: %s", printed)
		return "refused"
	case way != "-target the extension":
		h.matchesAzure()
	}
	return "applied"
}

func (h *history) matchesAzure() {
	for _, ring := range h.subject.rings {
		held := h.azure.Extension(h.id(ring)).Properties
		require.Equal(h.t, "Succeeded "+h.releases[ring], held.State+" "+cmp.Or(held.Version, held.Train), "after a green apply")
	}
}

func TestNoHistoryDeletesUnorderedAndEachEndsInAnEmptyPlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, subject := range modelSubjects {
		parallel(t, name, func(t *testing.T) {
			seen := map[string]bool{}
			rapid.Check(t, func(r *rapid.T) {
				options := protectedAtOnce
				options.FailedUpgrade = rapid.SampledFrom(failedUpgrades).Draw(r, "the versions after a failed upgrade")
				h := &history{stack: newStack(attempt{t, r}, options), r: r, subject: subject, releases: map[string]string{}, renames: map[string]int{}, name: "flux", days: 7}
				for _, ring := range subject.rings {
					h.releases[ring] = "1.0.0"
				}
				h.describe()
				h.apply()
				for _, way := range rapid.Permutation(ways).Draw(r, "ways") {
					undo := h.disturb()
					seen[h.step(way)] = true
					undo()
				}
				h.describe()
				if printed, err := h.try("apply", "-auto-approve"); err != nil {
					require.Contains(h.t, printed, cannotRead)
					h.resends++
					h.describe()
					h.apply()
				}
				h.matchesAzure()
				h.run("plan", "-detailed-exitcode")
			})
			assert.Equal(t, map[string]bool{"applied": true, "failed": true, "refused": true}, seen)
		})
	}
}
