package live

import (
	"fmt"
	"html"
	"strings"
)

// Question is something that public evidence leaves open about Azure.
type Question struct {
	Text, Assumed, IfNot string
	ReliedOn             bool // by the modules, so that another answer fails the run
}

// Answers are what a run saw, by the question's text.
type Answers map[string]string

const (
	correctTheStandIn = "Correct the stand-in and its doc.go."
	yes, no           = "true", "false"
)

func flip(option string) string { return "Make " + option + " the stand-in's default." }

func assumed(text, answer, ifNot string) Question { return Question{text, answer, ifNot, false} }

func reliedOn(text, ifNot string) Question { return Question{text, yes, ifNot, true} }

var (
	listsSecretKeys      = reliedOn("A read lists the protected keys", "An upgrade cannot see secrets set elsewhere. Say so in docs/limits.md.")
	rollsBack            = reliedOn("An older pin rolls back in place", "Correct docs/upgrades.md.")
	stopsBeforeWipe      = reliedOn("An upgrade stops before it wipes a secret set elsewhere", "Correct modules/internal/upgrade.")
	healthQueryFinds     = reliedOn("The health query returns the extension", "Correct examples/health-alert/health.kql.")
	oddStaysText         = reliedOn("The value [odd] arrives as written", "Unless Helm refused it, correct modules/internal/deployment.")
	nullMapKeeps         = reliedOn("A PATCH with null maps keeps both", "An edit of one map wipes the other. Send both by a deployment.")
	secretsReplaced      = reliedOn("A PATCH replaces the protected map whole", "Correct Rotate in docs/operations.md, and the message in modules/internal/upgrade.")
	listsCredential      = reliedOn("A read lists a configuration's credential", "Check that Key Vault's secret arrives, in modules/flux-configuration/credentials.tf.")
	tokenSignsIn         = reliedOn("A token from Key Vault signs in to Git (needs LIVE_GIT_TOKEN)", "Check the encoding in modules/flux-configuration/credentials.tf.")
	appSignsIn           = reliedOn("A GitHub App signs in to Git (needs the LIVE_APP variables)", "Check the App's keys in modules/flux-configuration/credentials.tf.")
	plansClean           = reliedOn("Fresh Git and OCI configurations plan clean", "Teach modules/flux-configuration/drift.tf Azure's defaults.")
	suspensionShows      = reliedOn("A suspension made in Azure shows in the plan", "Correct modules/flux-configuration/drift.tf.")
	argoInstalls         = reliedOn("modules/argocd installs", "Correct its settings.")
	applicationSyncs     = reliedOn("The root Application syncs", "Correct modules/argocd/objects.tf.")
	targetArrives        = reliedOn("A target's Secret arrives as written", "Correct modules/argocd/objects.tf.")
	weeklyPolicy         = reliedOn("A weekly policy is accepted", "Take 168 out of the intervals in modules/backup/schedule/unknowns.tf.")
	repairsExtension     = reliedOn("An apply repairs a Failed extension", "Correct modules/internal/upgrade, and A failed deployment in docs/troubleshooting.md.")
	repairsConfiguration = reliedOn("An apply repairs a Failed configuration", "Correct modules/flux-configuration/held_credential.tf.")
	scheduleInPlace      = reliedOn("A new schedule moves the instance to a later policy", "Correct modules/backup/schedule/arm.tf.")
	takesVaultTier       = reliedOn("The instance takes a policy with the vault tier", "Correct modules/backup/schedule/arm.tf.")
	contentsInPlace      = reliedOn("A change of the namespaces keeps the instance and all else that it holds", "Correct modules/backup/update.tf.")

	createsAfterSoftDelete = assumed("A soft-deleted instance can be created again", no, "Take the warning of soft delete out of modules/backup.")
	backslashBecomes       = assumed(`What Helm makes of the value a\b`, "ab", "Take the backslash out of altered_value, and out of docs/checks.md.")
	letterCaseKept         = assumed("The type keeps its letter case", yes, flip("AnswersInLowerCase"))
	trainOfAPin            = assumed("The train that a pin reports", "Stable", flip("NoTrainWhenPinned"))
	identityHasMore        = assumed("The assigned identity has a type or a tenant", no, correctTheStandIn)
	removedKeyStays        = assumed("A public key that a PATCH leaves out stays", yes, flip("DropsOmittedSettings")+" Drop unmanaged_setting and exposed_secret.")
	resendRemovesKey       = assumed("Sending the call again removes that key", no, flip("PutDropsOmitted"))
	putStatus              = assumed("The status of a PUT over an extension", "200", correctTheStandIn)
	putKeepsSecrets        = assumed("That PUT keeps omitted protected settings", yes, correctTheStandIn)
	putKeepsScope          = assumed("The namespace after a PUT with no scope", "flux-system", flip("ResetsOmittedScope"))
	failedUpgradeReports   = assumed("The versions after a failed upgrade", "version: new, currentVersion: old", "A retry needs resend. Say so in docs/troubleshooting.md, and change the default of FailedUpgrade.")
	failedPatchStays       = assumed("A failed PATCH stores its settings", yes, flip("DropsFailedPatch"))
	emptyMapWipes          = assumed("A PATCH with an empty protected map empties it", no, flip("EmptyMapWipes")+" Correct docs/troubleshooting.md.")
	secondStatus           = assumed("The status of a second install of one type", "400", correctTheStandIn)
	parallelInstalls       = assumed("Two installs on one cluster at once both succeed", yes, flip("OneInstallPerCluster"))
	failedWaitCode         = assumed("The error code of a wait that runs out", "ExtensionOperationFailed", "Correct the stand-in, and add the code to docs/troubleshooting.md.")
	afterFailedWait        = assumed("The compliance after that", "Non-Compliant", correctTheStandIn)
	patchModeReadsAs       = assumed("What azurerm's API reads of autoUpgradeMode = patch", `auto-upgrade true, version ""`, "Say in docs/limits.md that an adoption sees a pin.")
	upgradeResetsMode      = assumed("An upgrade resets that mode", yes, "Correct docs/limits.md.")
	graphHasVersion        = assumed("Resource Graph has the running version", yes, "Take the column out of examples/health-alert/health.kql.")
	stateAtCreate          = assumed("The state of a backup instance when its create returns", "ConfiguringProtection", correctTheStandIn)
)

// The questions that each test answers.
var (
	FluxQuestions = []Question{
		listsSecretKeys, rollsBack, stopsBeforeWipe, healthQueryFinds, oddStaysText, nullMapKeeps, secretsReplaced,
		listsCredential, tokenSignsIn, appSignsIn, plansClean, suspensionShows, argoInstalls, applicationSyncs, targetArrives, repairsExtension, repairsConfiguration,
		letterCaseKept, trainOfAPin, identityHasMore, removedKeyStays, resendRemovesKey, putStatus, putKeepsSecrets, putKeepsScope,
		failedUpgradeReports, failedPatchStays, emptyMapWipes, secondStatus, parallelInstalls, failedWaitCode, afterFailedWait,
		backslashBecomes, patchModeReadsAs, upgradeResetsMode, graphHasVersion,
	}
	BackupQuestions = []Question{weeklyPolicy, contentsInPlace, scheduleInPlace, takesVaultTier, stateAtCreate, createsAfterSoftDelete}
)

// record never stops the run, so that one run answers as much as it can.
func record[T bool | int | string](r *run, question Question, seen T) {
	r.answers[question.Text] = fmt.Sprint(seen)
	if question.ReliedOn && fmt.Sprint(seen) != question.Assumed {
		r.broken = append(r.broken, fmt.Errorf("the modules rely on this, and it does not hold: %s", question.Text))
	}
}

// verify records whether a check passed, and keeps the reason if not.
func (r *run) verify(question Question, failure error) {
	record(r, question, failure == nil)
	r.broken = append(r.broken, failure)
}

// Table is Markdown with a row for each question. It says what to do where the answer is not the assumed one.
func (a Answers) Table(questions []Question) string {
	table := "| Question | Assumed | Seen | To do |\n|---|---|---|---|\n"
	for _, q := range questions {
		seen, answered := a[q.Text]
		shown, advice := "<code>"+strings.NewReplacer("|", "&#124;", "\n", " ").Replace(html.EscapeString(seen))+"</code>", ""
		if !answered {
			shown = "no answer"
		} else if seen != q.Assumed {
			advice = q.IfNot
			if q.ReliedOn {
				advice = "**Fails the run.** " + advice
			}
		}
		table += fmt.Sprintf("| %s | %s | %s | %s |\n", q.Text, q.Assumed, shown, advice)
	}
	return table
}
