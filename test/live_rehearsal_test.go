package test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/live"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

var withFailures = flag.Bool("rehearsals", false, "rehearse the live tests' own failures too")

// rehearsesFailures marks a test of the live tests, and not of the product.
func rehearsesFailures(t *testing.T) {
	t.Helper()
	if !*withFailures {
		t.Skip("runs each night: make test-rehearsals")
	}
}

// rehearsal is a run of a live test's body against the stand-in.
type rehearsal struct {
	options  fakearm.Options
	faults   []fakearm.Fault
	gitToken string
	app      live.App
	stopsAt  string // interrupt the run once the stand-in holds an ID with this in it
}

// run asserts that the test leaves nothing behind.
func (r rehearsal) run(t *testing.T, test liveTest) (live.Answers, error) {
	t.Helper()
	needsProviderOf(t, "examples/complete")
	r.options.Kubectl = kubectl(t)
	s := newStack(t, r.options)
	s.azure.Inject(r.faults...)
	target, err := live.StandIn(s.azure)
	require.NoError(t, err)
	target.GitToken, target.App, target.TerraformEnv["TF_REATTACH_PROVIDERS"] = r.gitToken, r.app, s.Env["TF_REATTACH_PROVIDERS"]

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		for r.stopsAt != "" && ctx.Err() == nil {
			if time.Sleep(100 * time.Millisecond); strings.Contains(strings.Join(s.azure.IDs(), " "), r.stopsAt) {
				stop()
			}
		}
	}()
	answers, err := test(live.Setup{T: t, Target: target, Deadline: time.Now().Add(live.Lifetime), Open: func(dir string) *workspace.Workspace { return open(t, dir).Workspace }}, ctx)
	assert.Empty(t, s.azure.IDs())
	assert.JSONEq(t, "{}", s.azure.DeploymentHistory())
	requests := s.azure.TakeRequests()
	assert.GreaterOrEqual(t, only(t, requests, "/deletedVaults/aksext-live-").API, "2026-02-01", "the key vault is purged, by an API that is not retiring")
	for _, request := range matching(requests, "/fluxConfigurations/artifact") {
		assert.GreaterOrEqual(t, request.API, "2024-11-01", "older versions have no OCI source")
	}
	return answers, err
}

// kubectl answers "kubectl get KIND NAME" from what Helm makes of Argo CD's settings. Every Application is in sync.
func kubectl(t *testing.T) func(string, map[string]fakearm.Properties) string {
	return func(command string, installed map[string]fakearm.Properties) string {
		objects, err := render(t, "argo-cd", commasEscaped, installed["argocd"])
		assert.NoError(t, err)
		for name, object := range objects {
			if !strings.EqualFold(name, strings.Join(strings.Fields(command)[2:4], "/")) {
				continue
			}
			if config, isSecret := object.StringData["config"]; isSecret {
				object.Data = map[string]string{"config": encoded(config)}
			}
			return strings.TrimSuffix(jsonText(t, object), "}") + `, "status": {"sync": {"status": "Synced"}}}`
		}
		return "Error from server (NotFound)"
	}
}

// surprises lists the questions that did not get the assumed answer.
func surprises(answers live.Answers, questions []live.Question) (texts []string) {
	for _, q := range questions {
		if answers[q.Text] != q.Assumed {
			texts = append(texts, q.Text)
		}
	}
	return texts
}

func TestTheLiveTestsPassAgainstTheStandIn(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	parallel(t, "flux", func(t *testing.T) {
		app := live.App{URL: "https://github.com/contoso/apps", ID: "1", InstallationID: "2", PrivateKey: secretValue + "-app"}
		answers, err := rehearsal{gitToken: secretValue, app: app}.run(t, live.Setup.Flux)
		require.NoError(t, err)
		assert.Empty(t, surprises(answers, live.FluxQuestions), answers)
	})
	parallel(t, "backup", func(t *testing.T) {
		answers, err := rehearsal{}.run(t, live.Setup.Backup)
		require.NoError(t, err)
		assert.Empty(t, surprises(answers, live.BackupQuestions), answers)
	})
}

// nth matches only the nth request that has the text in its body.
func nth(n int, text string) func(fakearm.Request) bool {
	return func(request fakearm.Request) bool {
		if !strings.Contains(string(request.Body), text) {
			return false
		}
		n--
		return n == 0
	}
}

func TestALiveTestGoesOnAfterOtherAnswersAndThenFails(t *testing.T) {
	t.Parallel()
	rehearsesFailures(t)
	const sdk = "armkubernetesconfiguration"
	synced := false
	answers, err := rehearsal{
		options: fakearm.Options{
			DropsOmittedSettings: true, AnswersInLowerCase: true, NoTrainWhenPinned: true, FailedUpgrade: fakearm.MovesNeither, IgnoresWait: true, HidesProtectedKeys: true,
		},
		faults: append(slices.Repeat([]fakearm.Fault{{Method: http.MethodPost, Path: "ResourceGraph", Status: http.StatusOK}}, 121),
			fakearm.Fault{Method: http.MethodPut, Path: "/extensions/flux", When: nth(3, fakearm.PreviousVersion), Failure: "no way back"},
			fakearm.Fault{Method: http.MethodPut, Path: "/extensions/flux", When: nth(1, "[odd]"), Failure: "Helm cannot read it"},
			fakearm.Fault{Method: http.MethodPut, Path: "/extensions/argocd", Failure: "no room"},
			fakearm.Fault{Method: http.MethodPatch, Path: "/fluxConfigurations/token", Status: http.StatusOK},
			fakearm.Fault{Method: http.MethodGet, Path: "/fluxConfigurations/public", UserAgent: sdk, When: func(fakearm.Request) bool { synced = true; return true }},
			fakearm.Fault{Method: http.MethodGet, Path: "/fluxConfigurations/artifact", When: func(fakearm.Request) bool { return synced }, Status: http.StatusNotFound},
		),
	}.run(t, live.Setup.Flux)
	for _, reason := range []string{
		"no way back", "the upgrade was not stopped", "still missing", "Helm cannot read it", "the plan is not empty", "no room", "1 of the two suspensions",
		"configurations: an unreachable source did not fail the wait",
	} {
		assert.ErrorContains(t, err, reason)
	}
	for _, question := range live.FluxQuestions {
		if question.ReliedOn && !regexp.MustCompile(`\(needs |^An apply repairs|root Application|target's Secret`).MatchString(question.Text) {
			assert.ErrorContains(t, err, "it does not hold: "+question.Text)
		}
	}

	file := filepath.Join(t.TempDir(), "summary.md")
	publish(t, file, answers.Table(live.FluxQuestions))
	table, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Contains(t, string(table), "| The type keeps its letter case | true | <code>false</code> | Make AnswersInLowerCase the stand-in's default. |")
	assert.Contains(t, string(table), "<code>version: old, currentVersion: old</code> | A retry needs resend.")
	assert.Contains(t, string(table), "| An apply repairs a Failed extension | true | <code>true</code> |")
	assert.Contains(t, string(table), "| modules/argocd installs | true | <code>false</code> | **Fails the run.** ")
	assert.Contains(t, string(table), "(needs LIVE_GIT_TOKEN) | true | no answer |  |")
	assert.Contains(t, string(table), "(needs the LIVE_APP variables) | true | no answer |  |")
}

func TestALiveTestFailsAndCleansUp(t *testing.T) {
	t.Parallel()
	rehearsesFailures(t)
	misreports := fakearm.Fault{
		Method: http.MethodGet, Path: "/extensions/", UserAgent: "armkubernetesconfiguration",
		Misreports: func(e *fakearm.Extension) {
			e.Properties.Identity.PrincipalID, e.Properties.CurrentVersion = "someone-else", "0.0.1"
			e.Properties.Protected = map[string]string{secretKey: secretValue}
		},
	}
	for name, c := range map[string]struct {
		rehearsal
		test liveTest
		says string
	}{
		"new principal":  {rehearsal{options: fakearm.Options{PutChangesPrincipal: true}}, live.Setup.Flux, "upgrade: assigned principal"},
		"same version":   {rehearsal{options: fakearm.Options{PutKeepsCurrentVersion: true}}, live.Setup.Flux, `upgrade: current version: ARM has "` + fakearm.PreviousVersion},
		"ARM disagrees":  {rehearsal{faults: []fakearm.Fault{misreports}}, live.Setup.Flux, `(?s)principal: ARM has "someone-else".*version: ARM has "0.0.1".*ARM returned a value`},
		"failed install": {rehearsal{faults: []fakearm.Fault{{Method: http.MethodPut, Path: "/extensions/", Failure: "Helm failed"}}}, live.Setup.Flux, "Helm failed"},
		"interrupted":    {rehearsal{options: fakearm.Options{InstallTime: time.Hour}, stopsAt: "/extensions/"}, live.Setup.Flux, "^install: "},
		"not repaired":   {rehearsal{faults: []fakearm.Fault{{Method: http.MethodPut, Path: "/fluxConfigurations/plain", When: nth(2, "arc-k8s-demo"), Failure: "still broken"}}}, live.Setup.Flux, "it does not hold: An apply repairs a Failed configuration"},
		"not protected":  {rehearsal{options: fakearm.Options{ProtectionStates: []string{"ConfiguringProtection", "ProtectionError"}}}, live.Setup.Backup, "still ProtectionError"},
	} {
		parallel(t, name, func(t *testing.T) {
			_, err := c.run(t, c.test)
			require.Error(t, err)
			assert.Regexp(t, c.says, err.Error())
		})
	}
}

func TestALiveTestStopsInTimeToCleanUp(t *testing.T) {
	t.Parallel()
	target, err := live.StandIn(startAzure(t, fakearm.Options{}))
	require.NoError(t, err)
	setup := live.Setup{T: t, Target: target, Deadline: time.Now().Add(live.CleanupTime)}
	_, err = setup.Flux(t.Context())
	assert.ErrorContains(t, err, "longer -timeout")

	setup.Deadline = time.Now().Add(live.CleanupTime + 2*time.Second)
	setup.Open = func(dir string) *workspace.Workspace {
		time.Sleep(2 * time.Second)
		return open(t, dir).Workspace
	}
	_, err = setup.Flux(t.Context())
	assert.EqualError(t, err, "cluster: context deadline exceeded", "the clean-up still had time")
}

func TestTheLiveTestNamesMissingCredentials(t *testing.T) {
	t.Parallel()
	_, err := live.Azure(map[string]string{"ARM_TENANT_ID": fakearm.TenantID})
	assert.ErrorContains(t, err, "needs ARM_SUBSCRIPTION_ID, ARM_CLIENT_ID, ARM_CLIENT_SECRET (")
	_, err = live.Azure(map[string]string{"ARM_SUBSCRIPTION_ID": "a", "ARM_TENANT_ID": "b", "ARM_CLIENT_ID": "c", "ARM_USE_OIDC": "true"})
	assert.ErrorContains(t, err, "needs ACTIONS_ID_TOKEN_REQUEST_URL, ACTIONS_ID_TOKEN_REQUEST_TOKEN (")
}

func TestTheLiveTestAsksGitHubForAnAzureToken(t *testing.T) {
	t.Parallel()
	runner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, err := fmt.Fprintf(w, `{"value": "%s for %s"}`, r.Header.Get("Authorization"), r.URL.Query().Get("audience"))
		assert.NoError(t, err)
	}))
	defer runner.Close()
	token, err := live.GitHubToken(context.Background(), map[string]string{"ACTIONS_ID_TOKEN_REQUEST_URL": runner.URL + "?api-version=2.0", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "job"})
	require.NoError(t, err)
	assert.Equal(t, "Bearer job for api://AzureADTokenExchange", token)
}

func TestTheSweepDeletesOnlyItsOwnLeftoverGroups(t *testing.T) {
	t.Parallel()
	azure := startAzure(t, fakearm.Options{})
	const past, future = "2026-01-01T00:00:00Z", "2026-01-03T00:00:00Z"
	groups := map[string][3]string{
		"expired":    {live.Owner, past, ""},
		"running":    {live.Owner, future, ""},
		"killed":     {live.Owner, future, ""},
		"no-expiry":  {live.Owner, "", ""},
		"not-ours":   {"someone-else", past, ""},
		"node-group": {live.Owner, past, fakearm.ClusterID("aks")},
	}
	for name, g := range groups {
		group := fmt.Sprintf(`{"location": "westeurope", "tags": {%q: %q, %q: %q, %q: %q}, "managedBy": %q}`, live.OwnerTag, g[0], live.ExpiresTag, g[1], live.RunTag, name, g[2])
		require.NoError(t, azure.Put("/subscriptions/"+fakearm.SubscriptionID+"/resourceGroups/"+name, group))
	}
	require.NoError(t, azure.Put("/subscriptions/"+fakearm.SubscriptionID+"/resourceGroups/killed/providers/Microsoft.DataProtection/backupVaults/killed/backupInstances/a", "{}"))
	target, err := live.StandIn(azure)
	require.NoError(t, err)

	target.RunID = "killed"
	swept, err := live.Sweep(t.Context(), target, time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC))
	require.NoError(t, err)
	assert.Equal(t, []string{"expired", "killed"}, swept)
	assert.Equal(t, []string{"DELETE resourcegroups/expired", "DELETE backupInstances/a", "DELETE resourcegroups/killed"}, summary(azure.TakeWrites()))
}
