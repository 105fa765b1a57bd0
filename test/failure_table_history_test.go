package test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// tableHistory is one row as it unfolds.
type tableHistory struct {
	*stack
	tableRow
	t            *testing.T
	wish, before wish
	doubted      bool      // an apply has said that the last one did not finish
	mayGo        string    // the member that the author has taken out
	upstream     string    // the input of a record that stands for the cluster and its node pool
	rewrites     tableThen // what the next apply changes in the text of the call
}

// wrong ends a history in which an apply was green or red against what Azure holds.
type wrong string

const (
	wronglyGreen wrong = "a green apply, but "
	wronglyRed   wrong = "a red apply, but Azure is healthy and holds the call: "
)

func judgement(steps func()) (verdict wrong) {
	defer func() {
		switch ended := recover().(type) {
		case nil:
		case wrong:
			verdict = ended
		default:
			panic(ended)
		}
	}()
	steps()
	return ""
}

// begin installs, and applies the edit with the fault.
func (h *tableHistory) begin() {
	h.before = firstWish().after(h.edit.before, func(w *wish) { w.Off = h.world.off })
	h.wish = h.before
	require.Empty(h.t, h.attempt())

	h.wish = h.before.after(h.edit.change)
	if h.wish.Imported {
		h.subject.made(h.stack)
	}
	if h.edit.triesFirst {
		h.wish.Imported = false
		require.Contains(h.t, h.attempt(), "already exists")
		h.wish.Imported = true
	}
	h.before.Joined = h.before.Joined || h.fault == neighbour
	h.meetFault()
}

// goOn does what the author does next, and then follows the errors.
func (h *tableHistory) goOn() {
	var flags []string
	switch h.upstream, h.rewrites = "repaired", h.then; h.then {
	case reverted:
		if h.wish.Joined && !h.before.Joined {
			h.mayGo = h.subject.id("third")
		}
		h.wish = h.before
	case backAndForth:
		forward := h.wish
		h.wish, h.upstream = h.before, "broken"
		require.Contains(h.t, h.attempt(), "injected fault")
		h.wish, h.upstream = forward, "repaired"
	case editedAgain:
		h.wish.Settings["c"] = "2"
	case retriedAlone:
		flags = h.targets()
	}
	if h.fault == noRefresh {
		flags = []string{"-refresh=false"}
	}
	if flags != nil {
		h.attempt(flags...) // such a flag may make it red
	}
	h.recover()
}

func (h *tableHistory) targets() (flags []string) {
	for _, address := range h.subject.addresses(h.wish) {
		flags = append(flags, "-target=module."+address)
	}
	return flags
}

// meetFault applies the edit.
func (h *tableHistory) meetFault() {
	write := fakearm.Fault{Method: h.subject.update, Path: h.subject.id("first")}
	if h.wish.Joined {
		write.Path = h.subject.id("third")
	}
	if h.subject.name == "backup" && h.edit.touches == theRelease { // the instance gets no write
		write.Path = "/extensions/"
	}
	if h.edit.touches == aMember || h.edit.touches == theRelease || h.subject.update == "" {
		write.Method = http.MethodPut
	}
	if _, below, found := strings.Cut(write.Path, "/providers/"); found { // Microsoft's engine spells the group's part its own way
		write.Path = below
	}
	switch h.fault {
	case refused:
		write.Status = http.StatusForbidden
		h.azure.Inject(write)
	case storedAndFailed:
		write.Failure = "injected fault"
		h.azure.Inject(write)
	case denied:
		if h.world.options.Permits != nil {
			require.Contains(h.t, h.attempt(), "deployments_enabled")
			return
		}
		h.azure.Inject(fakearm.Fault{Method: http.MethodPost, Path: "/deployments/", Status: http.StatusForbidden})
	case neighbour:
		h.wish.Joined = true
		h.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: h.subject.id("third"), Status: http.StatusForbidden})
	case upstream:
		h.upstream = "broken"
	case targeted:
		require.Empty(h.t, h.attempt(h.targets()...))
		return
	case noRefresh:
		h.attempt()
		return
	}
	require.Regexp(h.t, "injected fault|not_protected|"+writeFailed, h.attempt())
}

var clusterInCall = regexp.MustCompile(`"[^"]+/managedClusters/\w+"`)

// describe writes the call of the wish, in the form that the row asks for.
func (h *tableHistory) describe() {
	const unknown = "substr(terraform_data.upstream.output, 0, 0)"
	all := h.subject.call(h.stack, h.wish)
	for _, call := range all {
		for name, text := range call {
			switch {
			case h.fault == upstream:
				call[name] = clusterInCall.ReplaceAllString(text, "[$0, terraform_data.upstream.input][0]")
			case h.rewrites == unknownSetting:
				call[name] = strings.ReplaceAll(text, `"c":"1"`, `"c":"1${`+unknown+`}"`)
			case h.rewrites == unknownSecret:
				call[name] = strings.ReplaceAll(text, `file("secrets.json")`, `"${file("secrets.json")}${`+unknown+`}"`)
			case h.rewrites == newMark:
				call[name] = strings.ReplaceAll(text, `"c":"1"`, `"c":sensitive("1")`)
			}
		}
		if h.wish.Off {
			maps.Copy(call, switchedOff)
		}
		if h.hasDependsOn() {
			call["depends_on"] = "[terraform_data.upstream]"
		}
	}
	h.write("main_override.tf", sensitiveOutputs(slices.Collect(maps.Keys(all))...))
	h.write("upstream.tf", `resource "terraform_data" "upstream" {
		input = `+quote(h.upstream)+`
		lifecycle {
			postcondition {
				condition     = self.output != "broken"
				error_message = "injected fault"
			}
		}
	}`)
	h.write("import.tf", "")
	if h.wish.Imported {
		addresses := h.subject.addresses(h.wish)
		h.write("import.tf", importBlock(addresses[len(addresses)-1], h.subject.id("third")))
	}
	h.call(all)
}

// attempt applies the wish, and returns the errors. It checks that nothing was deleted, and after a whole green apply what Azure holds.
func (h *tableHistory) attempt(flags ...string) string {
	h.t.Helper()
	h.describe()
	printed, err := h.try("apply", append(flags, "-auto-approve")...)
	for _, write := range h.azure.TakeWrites() {
		if write.Method == http.MethodDelete && !strings.Contains(write.Path, "/deployments/") {
			require.Equal(h.t, h.mayGo, write.Path, "a DELETE that nobody ordered")
		}
	}
	h.doubted = h.doubted || strings.Contains(printed, "did not finish")
	if err != nil {
		_, errors, _ := strings.Cut(printed, "Error:")
		require.NotEmpty(h.t, errors, printed)
		return errors
	}
	if differs := h.difference(); differs != "" && !strings.Contains(strings.Join(flags, " "), "-target") {
		// With the switch off, the module only says that it has a doubt.
		if h.wish.Off && h.doubted && h.fault == storedAndFailed && !h.edit.touches.hasAny(aSecret) {
			h.doubted = false
			return mayBeFailed
		}
		panic(wronglyGreen + wrong(differs))
	}
	return ""
}

// difference is empty if Azure is healthy and holds the call.
func (h *tableHistory) difference() string {
	held := h.azure.Holdings()
	for id, fresh := range h.freshInstall() {
		if held[id] == "" || canonical(h.t, []byte(fresh)) != canonical(h.t, []byte(held[id])) {
			return fmt.Sprintf("%s holds %s and not %s", id, held[id], fresh)
		}
	}
	return ""
}

const mayBeFailed = "the extension may be Failed"

var keptKeys = regexp.MustCompile(`they still take effect: (\w+)`)

// recover applies until the apply is green, and takes the one step that each error names.
func (h *tableHistory) recover() {
	h.t.Helper()
	var steps []string
	for failure := h.attempt(); failure != ""; failure = h.attempt() {
		var step string
		switch {
		case strings.Contains(failure, "AuthorizationFailed") && strings.Contains(failure, switchStep):
			step, h.wish.Off, h.wish.Resend = "switch off", true, 0
		case h.difference() == "":
			panic(wronglyRed + wrong(failure))
		case printedCommand.MatchString(failure):
			step = "update by hand"
			h.updatesByHand(failure)
		case failure == mayBeFailed:
			step, h.wish.Settings["c"] = "change a setting", "3"
		case h.subject.isExtension && strings.Contains(failure, "[unsent_secret]"):
			step, h.wish.Secrets[secretKey] = "rotate again", secretValue+"-3"
			if len(h.wish.Own) > 0 {
				h.wish.Own[secretKey] = secretValue + "-own-3"
			}
		case strings.Contains(failure, "already exists"):
			step, h.wish.Imported = "import", true
			h.wish.Resend++
		case strings.Contains(failure, cannotRead) && strings.Contains(failure, resendStep), strings.Contains(failure, "[unsent_secret]"):
			step = "send again"
			h.wish.Resend++
		case keptKeys.MatchString(failure) && !h.wish.Off && !slices.Contains(steps, "drop the key"):
			step = "drop the key"
			h.wish.Resend++
		case keptKeys.MatchString(failure):
			step = "add the key"
			h.wish.Settings[keptKeys.FindStringSubmatch(failure)[1]] = "1"
		}
		require.NotEmpty(h.t, step, "an error that names no step: %s", failure)
		require.NotContains(h.t, steps, step, "a step that does not work: %s", failure)
		steps = append(steps, step)
	}
	h.plansNothing()
}

var (
	freshInstalls     = map[string]map[string]string{} // by subject and wish
	freshInstallsLock sync.Mutex
)

// freshInstall gives what the stand-in holds after a first apply of the wish.
func (h *tableHistory) freshInstall() map[string]string {
	w := h.wish.after(func(w *wish) { w.Imported, w.Off = false, false })
	if h.subject.update != http.MethodPut { // only Flux's step changes what is sent
		w.Resend = 0
	}
	key := h.subject.name + jsonText(h.t, w)
	freshInstallsLock.Lock()
	held := freshInstalls[key]
	freshInstallsLock.Unlock()
	if held != nil {
		return held
	}

	s := newStack(h.t, protectedAtOnce)
	s.call(h.subject.call(s, w))
	s.apply()
	held = s.azure.Holdings()
	require.NotEmpty(h.t, held)

	freshInstallsLock.Lock()
	defer freshInstallsLock.Unlock()
	freshInstalls[key] = held
	return held
}
