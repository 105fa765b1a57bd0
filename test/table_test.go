package test

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

var (
	tableSample = flag.Int("table.sample", 4, "how many histories of the table to run besides those of alwaysSampled, or 0 for all")
	tableSeed   = flag.Uint64("table.seed", 1, "which histories those are")
)

// tableEdit changes a wish. Each word of its name that is in tableWords must be among a subject's edits.
type tableEdit struct{ before, change func(*wish) }

var tableWords = strings.Fields("value key secret rotated override release join import")

func newValue(w *wish)   { w.Settings["a"] = "2" }
func withoutKey(w *wish) { delete(w.Settings, "b") }
func newRelease(w *wish) { w.Release = "2.0.0" }
func rotated(w *wish)    { w.Secrets[secretKey] = secretValue + "-2" }
func overridden(w *wish) { w.Own[secretKey] = secretValue + "-own" }
func joined(w *wish)     { w.Joined = true }
func imported(w *wish)   { w.Joined, w.Imported = true, true }

func atOnce(edits ...func(*wish)) func(*wish) { return func(w *wish) { *w = w.after(edits...) } }

var tableEdits = map[string]tableEdit{
	"value":               {change: newValue},
	"key added":           {change: func(w *wish) { w.Settings["d"] = "1" }},
	"key removed":         {change: withoutKey},
	"secret added":        {change: func(w *wish) { w.Secrets["second-"+secretKey] = secretValue }},
	"secret renamed":      {change: func(w *wish) { w.Secrets = map[string]string{"new-" + secretKey: secretValue} }},
	"rotated":             {change: rotated},
	"override given":      {change: overridden},
	"override taken back": {before: overridden, change: func(w *wish) { clear(w.Own) }},
	"release":             {change: newRelease},
	"release and value":   {change: atOnce(newRelease, newValue)},
	"release and key":     {change: atOnce(newRelease, withoutKey)},
	"release and rotated": {change: atOnce(newRelease, rotated)},
	"value and rotated":   {change: atOnce(newValue, rotated)},
	"join":                {change: joined},
	"import":              {change: imported},
	"import after trying": {change: imported},
}

var (
	tableFaults = []string{"refused", "stored and failed", "denied", "neighbour", "no refresh"}
	tableThens  = []string{"retry", "revert", "another edit"}

	// Both sides of the switches that bear on a deployment.
	tableWorlds = map[string]fakearm.Options{
		"keeps": {ProtectionStates: protectedAtOnce.ProtectionStates},
		"drops": {ProtectionStates: protectedAtOnce.ProtectionStates, PutDropsOmitted: true, FailedUpgrade: fakearm.MovesBoth},
	}

	// Each of these takes a path through the modules that few others take, so every sample has them.
	alwaysSampled = []string{
		"root/value/stored and failed/retry/keeps", "multi-cluster/value/stored and failed/retry/keeps", "flux/value/stored and failed/retry/keeps",
		"multi-cluster/override taken back/refused/retry/keeps", "root/import after trying/refused/retry/keeps", "multi-cluster/import/refused/retry/keeps",
		"root/secret renamed/refused/retry/keeps", "root/release/no refresh/revert/keeps", "multi-cluster/release/no refresh/revert/keeps",
		"multi-cluster/key removed/refused/retry/keeps", "flux/rotated/refused/retry/keeps",
		"backup/value/stored and failed/revert/keeps",
	}
)

func hasWord(text, words string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return slices.Contains(strings.Fields(words), word) })
}

// tableRows names every history as subject/edit/fault/then/world, without those in which the fault or the world plays no part.
func tableRows() (rows []string) {
	for name, subject := range tableSubjects {
		for edit := range tableEdits {
			if slices.ContainsFunc(tableWords, func(word string) bool { return hasWord(edit, word) && !hasWord(subject.edits, word) }) {
				continue
			}
			for _, fault := range tableFaults {
				if fault == "denied" && !hasWord(edit, subject.deploys) || fault == "neighbour" && (!hasWord(subject.edits, "join") || hasWord(edit, "join import")) {
					continue
				}
				for _, then := range tableThens {
					// A limit that docs/operations.md states. Azure keeps the key, so the failed update leaves no trace in the settings.
					if subject.update == http.MethodPatch && slices.Contains([]string{"key removed", "release and key"}, edit) && fault == "stored and failed" && then == "revert" {
						continue
					}
					rows = append(rows, strings.Join([]string{name, edit, fault, then, "keeps"}, "/"))
					if subject.update == http.MethodPatch && hasWord(edit, "release key") {
						rows = append(rows, strings.Join([]string{name, edit, fault, then, "drops"}, "/"))
					}
				}
			}
		}
	}
	slices.Sort(rows)
	return rows
}

func TestEveryEditAgainstEveryFault(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	rows := tableRows()
	require.Subset(t, rows, alwaysSampled)
	if *tableSample > 0 {
		rand.New(rand.NewPCG(*tableSeed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		rows = slices.Compact(slices.Sorted(slices.Values(slices.Concat(alwaysSampled, rows[:min(*tableSample, len(rows))]))))
	}
	for _, row := range rows {
		parallel(t, row, func(t *testing.T) {
			part := strings.Split(row, "/")
			subject := tableSubjects[part[0]]
			needsProviderOf(t, subject.folder)
			h := &tableHistory{stack: newStack(t, tableWorlds[part[4]]), t: t, name: part[0], subject: subject}
			h.unfold(part[1], part[2], part[3])
		})
	}
}

// tableHistory is one row as it unfolds.
type tableHistory struct {
	*stack
	t       *testing.T
	name    string
	subject tableSubject
	wish    wish
	mayGo   string // the member that the author has taken out
}

func (h *tableHistory) unfold(editName, fault, then string) {
	edit := tableEdits[editName]
	before := firstWish().after(edit.before)
	h.wish = before
	require.Empty(h.t, h.attempt())

	h.wish = before.after(edit.change)
	target := h.subject.id("first")
	if h.wish.Joined {
		target = h.subject.id("third")
	}
	if h.name == "backup" && editName == "release" { // the instance gets no write
		target = "/extensions/"
	}
	if h.wish.Imported {
		h.subject.made(h.stack)
	}
	if editName == "import after trying" {
		h.wish.Imported = false
		require.Contains(h.t, h.attempt(), "already exists")
		h.wish.Imported = true
	}

	write := fakearm.Fault{Method: h.subject.update, Path: target}
	if editName == "join" || hasWord(editName, h.subject.deploys) && (h.subject.update == "" || editName == "release") {
		write.Method = http.MethodPut
	}
	var flags []string
	switch fault {
	case "refused":
		write.Status = http.StatusForbidden
		h.azure.Inject(write)
	case "stored and failed":
		write.Failure = "injected fault"
		h.azure.Inject(write)
	case "denied":
		h.azure.Inject(fakearm.Fault{Method: http.MethodPost, Path: "/deployments/", Status: http.StatusForbidden})
	case "neighbour":
		before.Joined, h.wish.Joined = true, true
		h.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: h.subject.id("third"), Status: http.StatusForbidden})
	case "no refresh":
		flags = []string{"-refresh=false"}
	}
	if failure := h.attempt(); flags == nil {
		require.Regexp(h.t, "injected fault|"+writeFailed, failure)
	}

	switch then {
	case "revert":
		if h.wish.Joined && !before.Joined {
			h.mayGo = h.subject.id("third")
		}
		h.wish = before
	case "another edit":
		h.wish.Settings["c"] = "2"
	}
	if flags != nil {
		h.attempt(flags...) // a state that is out of date may make it red, but never wrongly green
	}
	h.recover()
}

// attempt applies the wish, and returns the errors. It checks that nothing was deleted, and after a green apply what Azure holds.
func (h *tableHistory) attempt(flags ...string) string {
	h.t.Helper()
	h.call(h.subject.call(h.stack, h.wish))
	h.write("import.tf", "")
	if h.wish.Imported {
		h.write("import.tf", importBlock(h.subject.address("third"), h.subject.id("third")))
	}

	printed, err := h.try("apply", append(flags, "-auto-approve")...)
	for _, write := range h.azure.TakeWrites() {
		if write.Method == http.MethodDelete && !strings.Contains(write.Path, "/deployments/") {
			require.Equal(h.t, h.mayGo, write.Path, "a DELETE that nobody ordered")
		}
	}
	if err != nil {
		_, errors, _ := strings.Cut(printed, "Error:")
		require.NotEmpty(h.t, errors, printed)
		return errors
	}
	held := h.azure.Holdings()
	for id, fresh := range h.freshInstall() {
		require.JSONEq(h.t, fresh, held[id], "%s after a green apply", id)
	}
	return ""
}

var keptKeys = regexp.MustCompile(`they still take effect: (\w+)`)

// recover applies until the apply is green, and takes the one step that each error names.
func (h *tableHistory) recover() {
	h.t.Helper()
	var steps []string
	for failure := h.attempt(); failure != ""; failure = h.attempt() {
		var step string
		switch {
		case strings.Contains(failure, "already exists"):
			step, h.wish.Imported = "import", true
			h.wish.Resend++
		case strings.Contains(failure, "[unfinished_update]"), strings.Contains(failure, "[unsent_secret]"):
			step = "send again"
			h.wish.Resend++
		case keptKeys.MatchString(failure) && !slices.Contains(steps, "drop the key"):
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
	w := h.wish.after(func(w *wish) { w.Imported = false })
	if h.subject.update != http.MethodPut { // only Flux's step changes what is sent
		w.Resend = 0
	}
	key := h.name + jsonText(h.t, w)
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
