package test

import (
	"fmt"
	"slices"
	"strings"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// touch is a set of things that an edit changes.
type touch int

const (
	aValue touch = 1 << iota
	aKey
	aSecretsKey
	aSecretsValue
	anOverride
	theLastSecret
	theRelease
	aMember
	anImport

	aSetting = aValue | aKey
	aSecret  = aSecretsKey | aSecretsValue | anOverride | theLastSecret
)

func (t touch) hasAny(others touch) bool { return t&others != 0 }

// tableEdit changes a wish.
type tableEdit struct {
	name           string
	touches        touch
	before, change func(*wish)
	triesFirst     bool // the author applies once without the import block
}

func newValue(w *wish)   { w.Settings["a"] = "2" }
func withoutKey(w *wish) { delete(w.Settings, "b") }
func newRelease(w *wish) { w.Release = "2.0.0" }
func rotated(w *wish)    { w.Secrets[secretKey] = secretValue + "-2" }
func overridden(w *wish) { w.Own[secretKey] = secretValue + "-own" }
func imported(w *wish)   { w.Joined, w.Imported = true, true }

func atOnce(edits ...func(*wish)) func(*wish) { return func(w *wish) { *w = w.after(edits...) } }

var tableEdits = []tableEdit{
	{name: "value", touches: aValue, change: newValue},
	{name: "key added", touches: aValue, change: func(w *wish) { w.Settings["d"] = "1" }},
	{name: "key removed", touches: aKey, change: withoutKey},
	{name: "secret added", touches: aSecretsKey, change: func(w *wish) { w.Secrets["second-"+secretKey] = secretValue }},
	{name: "secret renamed", touches: aSecretsKey, change: func(w *wish) { w.Secrets = map[string]string{"new-" + secretKey: secretValue} }},
	{name: "last secret removed", touches: theLastSecret, change: func(w *wish) { clear(w.Secrets) }},
	{name: "rotated", touches: aSecretsValue, change: rotated},
	{name: "override given", touches: anOverride, change: overridden},
	{name: "override taken back", touches: anOverride, before: overridden, change: func(w *wish) { clear(w.Own) }},
	{name: "release", touches: theRelease, change: newRelease},
	{name: "release and value", touches: theRelease | aValue, change: atOnce(newRelease, newValue)},
	{name: "release and key", touches: theRelease | aKey, change: atOnce(newRelease, withoutKey)},
	{name: "release and rotated", touches: theRelease | aSecretsValue, change: atOnce(newRelease, rotated)},
	{name: "value and rotated", touches: aValue | aSecretsValue, change: atOnce(newValue, rotated)},
	{name: "join", touches: aMember, change: func(w *wish) { w.Joined = true }},
	{name: "import", touches: anImport, change: imported},
	{name: "import after trying", touches: anImport, change: imported, triesFirst: true},
}

// tableFault is what happens to the apply of the edit.
type tableFault string

const (
	refused         tableFault = "refused"
	storedAndFailed tableFault = "stored and failed"
	denied          tableFault = "denied"     // the deployment
	neighbour       tableFault = "neighbour"  // another member cannot be created
	upstream        tableFault = "upstream"   // the cluster's own update fails
	targeted        tableFault = "targeted"   // the apply is green, under -target
	noRefresh       tableFault = "no refresh" // the apply is green, and the next has -refresh=false
)

// tableThen is what the author does next.
type tableThen string

const (
	retried        tableThen = "retry"
	reverted       tableThen = "revert"
	editedAgain    tableThen = "another edit"
	growsThePool   tableThen = "retry as depends_on changes"
	unknownSetting tableThen = "retry with an unknown setting"
	unknownSecret  tableThen = "retry with an unknown secret"
	newMark        tableThen = "retry with sensitive()"
	retriedAlone   tableThen = "retry under -target"
	backAndForth   tableThen = "revert that stops at depends_on, and forward"
)

// tableWorld is one side of the switches that bear on a deployment: the stand-in's, and the call's.
type tableWorld struct {
	name    string
	options fakearm.Options
	off     bool // the call has deployments_enabled = false from the start
}

var (
	keeps = tableWorld{name: "keeps", options: protectedAtOnce}
	drops = tableWorld{name: "drops", options: fakearm.Options{ProtectionStates: protectedAtOnce.ProtectionStates, PutDropsOmitted: true, FailedUpgrade: fakearm.MovesBoth}}
	stays = tableWorld{name: "stays", options: fakearm.Options{ProtectionStates: protectedAtOnce.ProtectionStates, FailedUpgrade: fakearm.MovesNeither}}
	wipes = tableWorld{name: "wipes", options: fakearm.Options{EmptyMapWipes: true}}

	// The identity has no rights on deployments. In the second, the author sets the switch once an error names it.
	off      = tableWorld{name: "switched off", options: noDeployments, off: true}
	noRights = tableWorld{name: "no rights", options: noDeployments}
)

// tableRow is one history.
type tableRow struct {
	subject tableSubject
	edit    tableEdit
	fault   tableFault
	then    tableThen
	world   tableWorld
}

func (r tableRow) String() string {
	return fmt.Sprintf("%s/%s/%s/%s/%s", r.subject.name, r.edit.name, r.fault, r.then, r.world.name)
}

// playsAPart says whether the fault, the next step and the world can each make a difference.
func (r tableRow) playsAPart() bool {
	touches := r.edit.touches
	isPlainThen := r.then == retried || r.then == reverted || r.then == editedAgain
	switch {
	case touches&^r.subject.takes != 0,
		r.fault == denied && !touches.hasAny(r.subject.deploys),
		r.fault == neighbour && (!r.subject.takes.hasAny(aMember) || touches.hasAny(aMember|anImport)),
		(r.fault == upstream || r.fault == targeted) && (r.then == editedAgain || touches.hasAny(anImport)),
		!isPlainThen && (r.fault != refused && r.fault != storedAndFailed || !slices.Contains([]touch{aValue, aSecretsValue, theRelease, aMember}, touches)),
		!isPlainThen && r.then != growsThePool && r.subject.update == "":
		return false
	case touches == theLastSecret || r.world.name == wipes.name:
		return touches == theLastSecret && r.world.name == wipes.name && r.fault == storedAndFailed && isPlainThen
	case r.then == backAndForth:
		return r.subject.isExtension && touches == theRelease && r.fault == storedAndFailed && r.world.name == keeps.name
	case r.world.options.Permits != nil:
		return r.playsWithoutRights()
	case r.world.name == stays.name:
		return r.subject.isExtension && isPlainThen && touches == theRelease && r.fault == storedAndFailed
	case r.world.name == drops.name:
		return r.subject.isExtension && isPlainThen && touches.hasAny(theRelease|aKey) && r.fault != upstream && r.fault != targeted
	}
	return true
}

// With no rights, a change of release meets no fault but the denial. With the switch off it never leaves the plan.
func (r tableRow) playsWithoutRights() bool {
	touches := r.edit.touches
	switch {
	case r.subject.update == "", r.then != retried && r.then != reverted, touches.hasAny(aSecretsKey | aMember | anImport), r.edit.name == "key added":
		return false
	case touches == theRelease, touches.hasAny(theRelease) && r.world.off:
		return r.fault == denied
	}
	return r.fault == refused || r.fault == storedAndFailed && !touches.hasAny(theRelease)
}

// start is the same for the rows that differ only in what the author does next.
func (r tableRow) start() string {
	return fmt.Sprintf("%s/%s/%s/%s/depends_on=%t", r.subject.name, r.edit.name, r.fault, r.world.name, r.hasDependsOn())
}

func (r tableRow) hasDependsOn() bool { return r.then == growsThePool || r.then == backAndForth }

func (r tableRow) deploys() bool {
	return r.edit.touches.hasAny(r.subject.deploys) || r.fault == storedAndFailed
}

// limit gives words of the docs' limits if the row is one, and how its verdict must start.
func (r tableRow) limit() (words string, verdict wrong) {
	touches, isFlux := r.edit.touches, r.subject.name == "flux"
	switch {
	case r.then == unknownSetting && r.fault == storedAndFailed && touches == aValue,
		r.then == unknownSecret && touches == aSecretsValue,
		isFlux && r.then == unknownSetting && touches == aSecretsValue,
		isFlux && r.then == unknownSecret && r.fault == storedAndFailed && touches == aValue:
		return "unknown at plan in the next apply", wronglyGreen
	case isFlux && touches.hasAny(aSecret) && r.fault == targeted && r.then == retried:
		return "may refuse a plan although the credentials arrived", wronglyRed
	case r.subject.name == "backup" && touches.hasAny(aSetting) && r.fault == noRefresh && r.then == reverted:
		return "Backup misses a revert", wronglyGreen
	case touches == theLastSecret && r.then == retried:
		return "the removal of the last secret", wronglyGreen
	case r.then == backAndForth:
		return "whose rollback never started", wronglyGreen
	}
	return "", ""
}

func tableRows() (rows []tableRow) {
	for _, subject := range tableSubjects {
		for _, edit := range tableEdits {
			for _, fault := range []tableFault{refused, storedAndFailed, denied, neighbour, upstream, targeted, noRefresh} {
				for _, then := range []tableThen{retried, reverted, editedAgain, growsThePool, unknownSetting, unknownSecret, newMark, retriedAlone, backAndForth} {
					for _, world := range []tableWorld{keeps, drops, stays, wipes, off, noRights} {
						if row := (tableRow{subject, edit, fault, then, world}); row.playsAPart() {
							rows = append(rows, row)
						}
					}
				}
			}
		}
	}
	return rows
}

// alwaysSampled each take a path through the modules that few others take.
var alwaysSampled = strings.Split(strings.TrimSpace(`
root/value/stored and failed/retry as depends_on changes/keeps
root/value/stored and failed/retry with sensitive()/keeps
root/value/stored and failed/retry with an unknown setting/keeps
root/key removed/stored and failed/revert/keeps
root/import after trying/refused/retry/keeps
root/secret renamed/refused/retry/keeps
root/release/no refresh/revert/keeps
root/import/refused/revert/keeps
root/release and rotated/refused/retry/no rights
multi-cluster/value/targeted/retry/keeps
multi-cluster/override taken back/refused/retry/keeps
multi-cluster/import/refused/retry/keeps
multi-cluster/release/no refresh/revert/keeps
flux/value/stored and failed/retry/keeps
flux/rotated/refused/retry/keeps
backup/value/stored and failed/revert/keeps
`), "\n")
