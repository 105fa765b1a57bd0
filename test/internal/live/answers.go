package live

import (
	"fmt"
	"html"
	"strings"
)

// Question is something that public evidence leaves open about Azure.
type Question struct{ Text, Assumed, IfNot string }

// Answers are what a run saw, by the question's text.
type Answers map[string]string

const (
	correctTheStandIn = "Correct the stand-in and docs/stand-in.md."
	yes, no           = "true", "false"
)

func flip(option string) string { return "Make " + option + " the stand-in's default." }

var (
	letterCaseKept   = Question{"The type keeps its letter case", yes, flip("AnswersInLowerCase")}
	trainOfAPin      = Question{"The train that a pin reports", "Stable", flip("NoTrainWhenPinned")}
	identityHasMore  = Question{"The assigned identity has a type or a tenant", no, correctTheStandIn}
	removedKeyStays  = Question{"A public key that a PATCH leaves out stays", yes, flip("DropsOmittedSettings") + " Drop unmanaged_setting and exposed_secret."}
	putStatus        = Question{"The status of a PUT over an extension", "200", correctTheStandIn}
	putKeepsKey      = Question{"That PUT keeps an omitted public key", yes, flip("DropsOmittedSettings")}
	putKeepsSecrets  = Question{"That PUT keeps omitted protected settings", yes, "Say in docs/upgrades.md that an upgrade wipes the secrets that the call lacks."}
	putKeepsScope    = Question{"The namespace after a PUT with no scope", "flux-system", flip("ResetsOmittedScope")}
	failedPutPins    = Question{"A failed PUT leaves its version as the pin", no, flip("ReportsFailedVersion")}
	failedPatchStays = Question{"A failed PATCH leaves its settings", no, "Correct the stand-in, and A failed update in docs/operations.md."}
	nullMapKeeps     = Question{"A PATCH with null maps keeps both", yes, correctTheStandIn}
	secretsReplaced  = Question{"A PATCH replaces the protected map whole", yes, "Correct the stand-in, and Rotate in docs/operations.md."}
	emptyMapWipes    = Question{"A PATCH with an empty protected map empties it", yes, "Correct the stand-in, and Rotate in docs/operations.md."}
	secondStatus     = Question{"The status of a second install of one type", "400", correctTheStandIn}
	parallelInstalls = Question{"Two installs on one cluster at once both succeed", yes, flip("OneInstallPerCluster")}
	tokenSignsIn     = Question{"A token from Key Vault signs in to Git (needs LIVE_GIT_TOKEN)", yes, "Check the encoding in modules/flux-configuration/main.tf."}
	failedWaitCode   = Question{"The error code of a wait that runs out", "ExtensionOperationFailed", "Correct the stand-in, and add the code to docs/operations.md."}
	afterFailedWait  = Question{"The compliance after that", "Non-Compliant", correctTheStandIn}

	stateAtCreate = Question{"The state of a backup instance when its create returns", "ConfiguringProtection", correctTheStandIn}
	weeklyPolicy  = Question{"A weekly policy is accepted", yes, "Take 168 out of the intervals in modules/backup/checks.tf."}
)

// The questions that each test answers.
var (
	FluxQuestions = []Question{
		letterCaseKept, trainOfAPin, identityHasMore, removedKeyStays, putStatus, putKeepsKey, putKeepsSecrets, putKeepsScope, failedPutPins, failedPatchStays,
		nullMapKeeps, secretsReplaced, emptyMapWipes, secondStatus, parallelInstalls, tokenSignsIn, failedWaitCode, afterFailedWait,
	}
	BackupQuestions = []Question{stateAtCreate, weeklyPolicy}
)

func record[T bool | int | string](r *run, question Question, seen T) {
	r.answers[question.Text] = fmt.Sprint(seen)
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
		}
		table += fmt.Sprintf("| %s | %s | %s | %s |\n", q.Text, q.Assumed, shown, advice)
	}
	return table
}
