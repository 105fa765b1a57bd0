package test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

var (
	modelSeed      = flag.Uint64("seed", 1, "where the random histories start")
	modelHistories = flag.Uint64("histories", 5, "how many histories each guarded module gets")
)

// history is one stack, and what its author has asked for so far.
type history struct {
	*stack
	random   *rand.Rand
	subject  modelSubject
	outputs  []string
	versions map[string]string // by ring
	train    string            // of the clusters that have no pin
	setting  int
	days     int
	renames  map[string]int // by ring
	moves    string         // the moved blocks for those
}

// modelSubject is a guarded module. Each of its clusters is alone in a ring of the same name.
type modelSubject struct {
	folder    string
	rings     []string
	extension string
	guarded   string // the address inside the call
	// call describes the history, with one ring approved for a reinstall and one upgraded. Either may be "".
	call func(h *history, approved, upgraded string) args
}

// pick makes a random choice, and logs it so that a failure shows its history.
func (h *history) pick(what string, choices ...string) string {
	choice := choices[h.random.IntN(len(choices))]
	h.t.Logf("%s: %q", what, choice)
	return choice
}

func (h *history) hasKeys() bool { return len(h.subject.rings) > 1 }

// label is a ring's key in clusters, or else the name of the call. A rename changes it.
func (h *history) label(ring string) string { return ring + strings.Repeat("_", h.renames[ring]) }

func (h *history) name() string { return h.label("flux") }

// movable is the address that a moved block names for a ring.
func (h *history) movable(ring string) string {
	if h.hasKeys() {
		return onCluster(h.label(ring))
	}
	return "module." + h.name()
}

func (h *history) address(ring string) string {
	if h.hasKeys() {
		return h.movable(ring)
	}
	return h.movable(ring) + "." + h.subject.guarded
}

// describe writes the call, and for each of its outputs a reader to -target. A reader needs no instance for that.
func (h *history) describe(approved, upgraded string) {
	h.call(calls{h.name(): h.subject.call(h, approved, upgraded).completed("flux")})
	text := h.moves
	for _, output := range h.outputs {
		text += fmt.Sprintf("resource \"terraform_data\" %q {\n  count = 0\n  input = module.%s.%[1]s\n}\n", output, h.name())
	}
	h.write("neighbours.tf", text)
}

func (h *history) id(ring string) string {
	return fakearm.ExtensionID(fakearm.ClusterID(ring), h.subject.extension)
}

func (h *history) release(ring string) string {
	if h.versions[ring] == "" {
		return train(h.train)["release"]
	}
	return pin(h.versions[ring])["release"]
}

func (h *history) upgrade(ring string) string {
	return upgradeFrom(cmp.Or(h.azure.Extension(h.id(ring)).Properties.Version, "auto"), "")["upgrade"]
}

func (h *history) common() args {
	return args{"configuration_settings": fmt.Sprintf("{ a = %d }", h.setting), "checks": `{ ignore = ["unknown_key"] }`}
}

func singleCall(h *history, approved, upgraded string) args {
	call := h.common().with(args{"release": h.release("flux"), "prevent_replacement": fmt.Sprint(approved == "")})
	if upgraded != "" {
		call["upgrade"] = h.upgrade(upgraded)
	}
	return call
}

var modelSubjects = map[string]modelSubject{
	"root": {folder: ".", rings: []string{"flux"}, extension: "flux", guarded: extensionAddress, call: singleCall},
	"backup": {
		folder: "modules/backup", rings: []string{"flux"}, extension: "azure-aks-backup", guarded: instanceAddress,
		call: func(h *history, approved, upgraded string) args {
			return backupOf("flux", singleCall(h, approved, upgraded).with(noSharedRoles).with(args{
				"schedule": fmt.Sprintf("{ retention_days = %d }", h.days), "names": `{ policy = "policy" }`,
			}))
		},
	},
	"multi-cluster": {
		folder: multiClusterModule, rings: []string{"canary", "prod"}, extension: "flux",
		call: func(h *history, approved, upgraded string) args {
			call := h.common().with(args{"rings": fmt.Sprintf("{ canary = %s, prod = %s }", h.release("canary"), h.release("prod"))})
			if approved != "" {
				call["reinstall_approved_rings"] = `["` + strings.ReplaceAll(approved, " ", `", "`) + `"]`
			}
			if upgraded != "" {
				call["upgrades"] = fmt.Sprintf("{ %s = %s }", upgraded, h.upgrade(upgraded))
			}
			clusters := map[string]string{}
			for _, ring := range h.subject.rings {
				clusters[h.label(ring)] = fmt.Sprintf("cluster_id = %q, ring = %q", fakearm.ClusterID(ring), ring)
			}
			return multiCluster(clusters, call)
		},
	},
}

// disturb makes one change to the call or to Azure.
func (h *history) disturb() {
	ring := h.pick("ring", h.subject.rings...)
	version := h.pick("version", "1.0.0", "1.1.0", "1.2.0", "")
	switch h.pick("change", "pin", "setting", "pin in Azure", "retention", "retention in Azure", "train", "deleted in Azure") {
	case "pin":
		h.versions[ring] = version
	case "setting":
		h.setting++
	case "train":
		h.train = map[string]string{"Stable": "Preview", "Preview": "Stable"}[h.train]
	case "retention":
		h.days++
	case "retention in Azure":
		// Only Backup has a policy, and it may already differ.
		_ = h.azure.Rewrite(example.VaultID+"/backupPolicies/policy", fmt.Sprintf("P%dD", h.days), "P99D")
	case "pin in Azure":
		if h.azure.Extension(h.id(ring)).ID != "" {
			h.azure.Edit(h.id(ring), pinInAzure(cmp.Or(version, "1.3.0")))
		}
	case "deleted in Azure":
		h.azure.Remove(h.id(ring))
	}
}

// The last is Terraform's own, for a -target while a move is pending.
var refusals = regexp.MustCompile(`prevent_replacement is on|which never happens|not the one that this call describes|one after the other|excluded by targeting`)

var ways = []string{"plain", "approved", "upgrade", "upgrade that fails", "rename", "-replace", "-target a reader", "-target the module", "-target what is approved"}

// step runs one apply in some way, and checks what it deleted. It returns how that went.
func (h *history) step(way string) string {
	ring := h.pick("ring", h.subject.rings...)
	var approved, upgraded string
	var flags []string
	switch way {
	case "approved":
		approved = ring
	case "upgrade":
		upgraded = ring
	case "upgrade that fails":
		upgraded = ring
		h.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: h.id(ring), Failure: "injected fault"})
	case "rename":
		from := h.movable(ring)
		h.renames[ring]++
		if h.hasKeys() {
			h.describe("", "")
			h.refuses("prevent_replacement is on")
		}
		h.moves += fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, h.movable(ring))
	case "-replace":
		flags = []string{"-replace=" + h.address(ring)}
	case "-target a reader":
		flags = []string{"-target=terraform_data." + h.pick("output", h.outputs...)}
	case "-target the module":
		flags = []string{"-target=module." + h.name()}
	case "-target what is approved":
		approved, flags = ring, []string{"-target=" + h.address(ring)}
	}
	h.describe(approved, upgraded)
	if method := h.pick("fault", "", "", http.MethodDelete, http.MethodPut, http.MethodPatch); method != "" {
		h.azure.Inject(fakearm.Fault{Method: method, Path: "/extensions/", Status: http.StatusForbidden})
	}
	defer h.azure.ClearFaults()

	h.azure.TakeRequests()
	var printed string
	var err error
	if h.pick("saved plan", "yes", "no") == "no" {
		printed, err = h.try("apply", append(flags, "-auto-approve")...)
	} else if printed, err = h.try("plan", append(flags, "-out=saved.tfplan")...); err == nil {
		printed, err = h.try("apply", "saved.tfplan")
	}

	outcome, writes := "applied", h.azure.TakeWrites()
	if err != nil && !strings.Contains(printed, "injected fault") {
		require.Regexp(h.t, refusals, printed)
		require.Empty(h.t, summary(writes), "a refused run sent something: %s", printed)
		return "refused"
	}
	for _, write := range writes {
		// A role follows the extension's principal, and a deployment is only an entry in the history.
		if write.Method == http.MethodDelete && !strings.Contains(write.Path, "/roleAssignments/") && !strings.Contains(write.Path, "/deployments/") {
			require.True(h.t, approved != "" && (!h.hasKeys() || write.Path == h.id(approved)), "unapproved DELETE %s: %s", write.Path, printed)
			outcome = "deleted"
		}
	}
	if approved != "" && !h.hasKeys() {
		h.settle() // with the guard off its records go, and the run that turns it on is not guarded
	}
	return outcome
}

// settle approves everything, applies, and withdraws the approval.
func (h *history) settle() {
	h.azure.ClearFaults()
	h.describe(strings.Join(h.subject.rings, " "), "")
	printed, err := h.try("apply", "-auto-approve")
	if strings.Contains(printed, "not the one that this call describes") {
		// A train that an earlier run recorded without sending it. The message asks for -replace.
		flags := []string{"-auto-approve", "-replace=module." + h.name() + ".module.extension." + extensionAddress}
		for _, ring := range h.subject.rings {
			flags = append(flags, "-replace="+h.address(ring))
		}
		printed, err = h.try("apply", flags...)
	}
	require.NoError(h.t, err, printed)
	h.describe("", "")
	printed, err = h.try("apply", "-auto-approve")
	require.NoError(h.t, err, printed)
}

func TestNoHistoryDeletesWithoutApprovalAndEachEndsInAnEmptyPlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	t.Log("seed", *modelSeed)
	for name, subject := range modelSubjects {
		parallel(t, name, func(t *testing.T) {
			var seen sync.Map
			t.Cleanup(func() {
				for _, expected := range append([]string{"applied", "refused", "deleted"}, ways...) {
					_, found := seen.Load(expected)
					assert.True(t, found, "no history included %q", expected)
				}
			})
			for number := range *modelHistories {
				parallel(t, fmt.Sprint(number), func(t *testing.T) {
					h := &history{
						stack: newStack(t, protectedAtOnce), random: rand.New(rand.NewPCG(*modelSeed, number)), subject: subject,
						outputs: outputsOf(t, subject.folder), versions: map[string]string{}, renames: map[string]int{}, train: "Stable", days: 7,
					}
					for _, ring := range subject.rings {
						h.versions[ring] = "1.0.0"
					}
					h.settle()
					for _, i := range h.random.Perm(len(ways))[:6] {
						h.disturb()
						outcome := h.step(ways[i])
						t.Log(ways[i], "was", outcome)
						seen.Store(ways[i], true)
						seen.Store(outcome, true)
					}
					h.settle()
					printed, err := h.try("plan", "-detailed-exitcode")
					require.NoError(t, err, printed)
				})
			}
		})
	}
}
