// Package live holds the bodies of the live tests. They run against Azure or against
// the stand-in, and only the Target differs.
package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// Target is a subscription and the ways into it.
type Target struct {
	SubscriptionID string
	Credential     azcore.TokenCredential
	Options        *arm.ClientOptions // nil for the public cloud
	TerraformEnv   map[string]string

	Location, VMSize string // empty for the defaults
	RunID            string // of the workflow, if there is one
	GitToken         string // any that GitHub accepts, or empty
	App              App    // zero if the run has none

	Poll, RoleWait time.Duration
}

// App is a GitHub App, and the URL of a private repository that it may read.
type App struct{ URL, ID, InstallationID, PrivateKey string }

// Azure signs in to the public cloud with the provider's own ARM_* variables.
func Azure(env map[string]string) (Target, error) {
	needed := []string{"ARM_SUBSCRIPTION_ID", "ARM_TENANT_ID"}
	var signIn func() (azcore.TokenCredential, error)
	switch tenant, client := env["ARM_TENANT_ID"], env["ARM_CLIENT_ID"]; {
	case env["ARM_USE_OIDC"] == "true":
		needed = append(needed, "ARM_CLIENT_ID", "ACTIONS_ID_TOKEN_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_TOKEN")
		signIn = func() (azcore.TokenCredential, error) {
			return azidentity.NewClientAssertionCredential(tenant, client, func(ctx context.Context) (string, error) { return GitHubToken(ctx, env) }, nil)
		}
	case env["ARM_USE_CLI"] == "true":
		signIn = func() (azcore.TokenCredential, error) {
			return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: tenant})
		}
	default:
		needed = append(needed, "ARM_CLIENT_ID", "ARM_CLIENT_SECRET")
		signIn = func() (azcore.TokenCredential, error) {
			return azidentity.NewClientSecretCredential(tenant, client, env["ARM_CLIENT_SECRET"], nil)
		}
	}

	app := App{env["LIVE_APP_REPOSITORY"], env["LIVE_APP_ID"], env["LIVE_APP_INSTALLATION_ID"], env["LIVE_APP_PRIVATE_KEY"]}
	if app != (App{}) {
		needed = append(needed, "LIVE_APP_REPOSITORY", "LIVE_APP_ID", "LIVE_APP_INSTALLATION_ID", "LIVE_APP_PRIVATE_KEY")
	}

	var missing []string
	for _, name := range needed {
		if env[name] == "" {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return Target{}, fmt.Errorf("the live test needs %s (ARM_USE_CLI=true or ARM_USE_OIDC=true can stand in for a secret; see docs/live-tests.md)", strings.Join(missing, ", "))
	}
	credential, err := signIn()
	return Target{
		SubscriptionID: env["ARM_SUBSCRIPTION_ID"], Credential: credential, TerraformEnv: env,
		Location: env["LIVE_LOCATION"], VMSize: env["LIVE_VM_SIZE"], RunID: env["GITHUB_RUN_ID"], GitToken: env["LIVE_GIT_TOKEN"], App: app,
		Poll: 10 * time.Second, RoleWait: 5 * time.Minute,
	}, err
}

// StandIn signs in to the stand-in with the SDK's real credential.
func StandIn(azure *fakearm.Server) (Target, error) {
	options := azcore.ClientOptions{
		Transport: azure.Client(),
		Cloud: cloud.Configuration{
			ActiveDirectoryAuthorityHost: azure.URL(),
			Services:                     map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: {Audience: azure.URL(), Endpoint: azure.URL()}},
		},
	}
	credential, err := azidentity.NewClientSecretCredential(fakearm.TenantID, fakearm.ClientID, fakearm.ClientSecret,
		&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	return Target{
		SubscriptionID: fakearm.SubscriptionID,
		Credential:     credential,
		Options:        &arm.ClientOptions{ClientOptions: options},
		TerraformEnv:   azure.Env(),
		Poll:           10 * time.Millisecond,
	}, err
}

// GitHubToken asks the runner for an OIDC token. One lasts minutes and a run
// lasts longer, so each sign-in asks anew.
func GitHubToken(ctx context.Context, env map[string]string) (token string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, env["ACTIONS_ID_TOKEN_REQUEST_URL"]+"&audience=api://AzureADTokenExchange", nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+env["ACTIONS_ID_TOKEN_REQUEST_TOKEN"])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { err = cmp.Or(err, response.Body.Close()) }()
	if response.StatusCode != http.StatusOK {
		return "", errors.New("GitHub refused an OIDC token: " + response.Status)
	}
	var answer struct {
		Value string `json:"value"`
	}
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer.Value, err
}
