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

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// history is one stack, and what its author has asked for so far.
type history struct {
	*stack
	subject  modelSubject
	versions map[string]string // by ring
	train    string            // of the clusters that have no pin
	setting  int
	days     int
}

// modelSubject is a guarded module. Each of its clusters is alone in a ring of the same name.
type modelSubject struct {
	rings     []string
	extension string
	address   func(ring string) string
	// call describes the history, with one ring approved for a reinstall and one upgraded. Either may be "".
	call func(h *history, approved, upgraded string) args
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
	"root": {
		rings: []string{"flux"}, extension: "flux", call: singleCall,
		address: func(string) string { return "module.flux." + extensionAddress },
	},
	"backup": {
		rings: []string{"flux"}, extension: "azure-aks-backup",
		address: func(string) string { return "module.flux." + instanceAddress },
		call: func(h *history, approved, upgraded string) args {
			return backupOf("flux", singleCall(h, approved, upgraded).with(noSharedRoles).with(args{
				"schedule": fmt.Sprintf("{ retention_days = %d }", h.days), "names": `{ policy = "policy" }`,
			}))
		},
	},
	"multi-cluster": {
		rings: []string{"canary", "prod"}, extension: "flux", address: onCluster,
		call: func(h *history, approved, upgraded string) args {
			call := h.common().with(args{"rings": fmt.Sprintf("{ canary = %s, prod = %s }", h.release("canary"), h.release("prod"))})
			if approved != "" {
				call["reinstall_approved_rings"] = `["` + strings.ReplaceAll(approved, " ", `", "`) + `"]`
			}
			if upgraded != "" {
				call["upgrades"] = fmt.Sprintf("{ %s = %s }", upgraded, h.upgrade(upgraded))
			}
			return multiCluster(map[string]string{"canary": `ring = "canary"`, "prod": `ring = "prod"`}, call)
		},
	},
}

// disturb makes one change to the call or to Azure.
func (h *history) disturb(r *rapid.T) {
	ring := rapid.SampledFrom(h.subject.rings).Draw(r, "ring")
	version := rapid.SampledFrom([]string{"1.0.0", "1.1.0", "1.2.0", ""}).Draw(r, "version")
	switch rapid.SampledFrom([]string{"pin", "setting", "pin in Azure", "retention", "retention in Azure", "train", "deleted in Azure"}).Draw(r, "change") {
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

var ourRefusals = regexp.MustCompile(`prevent_replacement is on|which never happens|not the one that this call describes|one after the other`)

// step runs one apply in some way, and checks what it deleted. It returns how that went.
func (h *history) step(r *rapid.T) string {
	ring := rapid.SampledFrom(h.subject.rings).Draw(r, "ring")
	var approved, upgraded string
	var flags []string
	switch rapid.SampledFrom([]string{"plain", "approved", "upgrade", "-replace", "-target the module", "-target what is approved"}).Draw(r, "way") {
	case "approved":
		approved = ring
	case "upgrade":
		upgraded = ring
	case "-replace":
		flags = []string{"-replace=" + h.subject.address(ring)}
	case "-target the module":
		flags = []string{"-target=module.flux"}
	case "-target what is approved":
		approved, flags = ring, []string{"-target=" + h.subject.address(ring)}
	}
	h.call(calls{"flux": h.subject.call(h, approved, upgraded)})
	if method := rapid.SampledFrom([]string{"", "", http.MethodDelete, http.MethodPut, http.MethodPatch}).Draw(r, "fault"); method != "" {
		h.azure.Inject(fakearm.Fault{Method: method, Path: "/extensions/", Status: http.StatusForbidden})
	}
	defer h.azure.ClearFaults()

	h.azure.TakeRequests()
	var printed string
	var err error
	if !rapid.Bool().Draw(r, "saved plan") {
		printed, err = h.try("apply", append(flags, "-auto-approve")...)
	} else if printed, err = h.try("plan", append(flags, "-out=saved.tfplan")...); err == nil {
		printed, err = h.try("apply", "saved.tfplan")
	}

	outcome, writes := "applied", h.azure.TakeWrites()
	if err != nil && !strings.Contains(printed, "injected fault") {
		require.Regexp(r, ourRefusals, printed)
		require.Empty(r, summary(writes), "a refused run sent something: %s", printed)
		return "refused"
	}
	for _, write := range writes {
		// A role follows the extension's principal, and a deployment is only an entry in the history.
		if write.Method == http.MethodDelete && !strings.Contains(write.Path, "/roleAssignments/") && !strings.Contains(write.Path, "/deployments/") {
			require.True(r, approved != "" && (len(h.subject.rings) == 1 || write.Path == h.id(approved)), "unapproved DELETE %s: %s", write.Path, printed)
			outcome = "deleted"
		}
	}
	if approved != "" && len(h.subject.rings) == 1 {
		h.settle(r) // with the guard off its records go, and the run that turns it on is not guarded
	}
	return outcome
}

// settle approves everything, applies, and withdraws the approval.
func (h *history) settle(r *rapid.T) {
	h.azure.ClearFaults()
	h.call(calls{"flux": h.subject.call(h, strings.Join(h.subject.rings, " "), "")})
	printed, err := h.try("apply", "-auto-approve")
	if strings.Contains(printed, "not the one that this call describes") {
		// A train that an earlier run recorded without sending it. The message asks for -replace.
		flags := []string{"-auto-approve", "-replace=module.flux.module.extension." + extensionAddress}
		for _, ring := range h.subject.rings {
			flags = append(flags, "-replace="+h.subject.address(ring))
		}
		printed, err = h.try("apply", flags...)
	}
	require.NoError(r, err, printed)
	h.call(calls{"flux": h.subject.call(h, "", "")})
	printed, err = h.try("apply", "-auto-approve")
	require.NoError(r, err, printed)
}

func TestNoHistoryDeletesWithoutApprovalAndEachEndsInAnEmptyPlan(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	for name, subject := range modelSubjects {
		parallel(t, name, func(t *testing.T) {
			outcomes := map[string]int{}
			rapid.Check(t, func(r *rapid.T) {
				s := newStack(t, protectedAtOnce)
				h := &history{stack: s, subject: subject, versions: map[string]string{}, train: "Stable", days: 7}
				for _, ring := range subject.rings {
					h.versions[ring] = "1.0.0"
				}
				h.settle(r)
				for range 6 {
					h.disturb(r)
					outcomes[h.step(r)]++
				}
				h.settle(r)
				printed, err := h.try("plan", "-detailed-exitcode")
				require.NoError(r, err, printed)
			})
			t.Log(outcomes)
			assert.Len(t, outcomes, 3, "the histories must include an apply, a refusal and an approved delete")
		})
	}
}
