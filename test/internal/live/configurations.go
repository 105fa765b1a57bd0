package live

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

//go:embed configurations/main.tf
var configurations string

// defaultArtifact is what the Azure CLI's own tests sync.
const defaultArtifact = "oci://ghcr.io/stefanprodan/manifests/podinfo"

// syncConfigurations installs Flux again, through modules/flux, with three configurations.
func (r *run) syncConfigurations(ctx context.Context) error {
	// GitHub may refuse a made-up token even for a public repository, so only a real one is waited for.
	token, wait := r.canary, "0s"
	if r.Target.GitToken != "" {
		token, wait = r.Target.GitToken, "10m"
	}
	vault := r.inGroup("Microsoft.KeyVault/vaults/" + r.Name)
	version, err := r.storeToken(ctx, vault, token)
	if err != nil {
		return err
	}
	w := r.Open("test/internal/live/configurations")
	if err := w.Write("main.tf", configurations); err != nil {
		return err
	}
	if err := prepare(ctx, r, w, map[string]map[string]string{"run": {
		"cluster_id": r.clusterID(), "location": r.Location, "artifact_url": cmp.Or(r.Target.ArtifactURL, defaultArtifact),
		"key_vault_id": vault, "token_version": version, "token_wait": wait,
	}}); err != nil {
		return err
	}
	if err := r.terraform(ctx, w, "apply", "-auto-approve"); err != nil {
		return err
	}
	if err := errors.Join(r.checkSynced(ctx), holdsNo(w, token), r.plansNothing(ctx, w)); err != nil {
		return err
	}
	if err := r.failTheWait(ctx, w); err != nil {
		return err
	}

	// The provider refuses to delete a resource group that holds what it does not manage.
	return errors.Join(r.terraform(ctx, w, "destroy", "-auto-approve"), r.arm.do(ctx, http.MethodDelete, vault+vaultAPI, ""))
}

// storeToken goes through Resource Manager, which needs no role on the vault's data and keeps the token out of every state.
func (r *run) storeToken(ctx context.Context, vault, token string) (version string, err error) {
	if err := r.arm.do(ctx, http.MethodPut, vault+vaultAPI, fmt.Sprintf(`{"location": %q, "properties": {
		"tenantId": %q, "sku": {"family": "A", "name": "standard"}, "enableRbacAuthorization": true, "enabledForTemplateDeployment": true
	}}`, r.Location, r.Target.TerraformEnv["ARM_TENANT_ID"])); err != nil {
		return "", err
	}
	secret, err := send[struct {
		Properties struct{ SecretURIWithVersion string }
	}](ctx, r.arm, http.MethodPut, vault+"/secrets/git-token"+vaultAPI, fmt.Sprintf(`{"properties": {"value": %q}}`, token))
	return path.Base(secret.Properties.SecretURIWithVersion), err
}

func (r *run) configuration(ctx context.Context, name string) (armkubernetesconfiguration.FluxConfigurationProperties, error) {
	response, err := r.sdk.NewFluxConfigurationsClient().Get(ctx, r.Name, clusterProvider, clusterType, r.Name, name, nil)
	return valueOf(response.Properties), err
}

func (r *run) checkSynced(ctx context.Context) error {
	const compliant = armkubernetesconfiguration.FluxComplianceStateCompliant

	// The apply waited for this one, so it is read only once.
	artifact, err := r.configuration(ctx, "artifact")
	if valueOf(artifact.ComplianceState) != compliant || valueOf(artifact.SourceKind) != "OCIRepository" {
		return errors.Join(fmt.Errorf("after the wait, the OCI configuration is a %s that is %s", valueOf(artifact.SourceKind), valueOf(artifact.ComplianceState)), err)
	}
	token, err := r.configuration(ctx, "token")
	if _, arrived := token.ConfigurationProtectedSettings["httpsKey"]; !arrived {
		return errors.Join(errors.New("ARM lists no httpsKey for the configuration whose token is in Key Vault"), err)
	}
	if r.Target.GitToken != "" {
		record(r, tokenSignsIn, valueOf(token.ComplianceState) == compliant)
	}
	return r.until(ctx, func() (string, error) {
		public, err := r.configuration(ctx, "public")
		return string(valueOf(public.ComplianceState)), err
	}, string(compliant))
}

// until reads a state until it is the wanted one, and gives up after 120 polls.
func (r *run) until(ctx context.Context, read func() (string, error), wanted string) error {
	for tries := 120; ; tries-- {
		state, err := read()
		if err != nil || state == wanted {
			return err
		}
		if tries == 0 || ctx.Err() != nil {
			return fmt.Errorf("the state is still %s, and not %s", state, wanted)
		}
		time.Sleep(r.Target.Poll)
	}
}

func holdsNo(w *workspace.Workspace, token string) error {
	state, err := os.ReadFile(filepath.Join(w.Dir, "terraform.tfstate"))
	if strings.Contains(string(state), token) || strings.Contains(string(state), base64.StdEncoding.EncodeToString([]byte(token))) {
		return errors.New("the state holds the token")
	}
	return err
}

var errorCode = regexp.MustCompile(`(?i)"?code"?[:=]\s*"(\w+)"`)

func (r *run) failTheWait(ctx context.Context, w *workspace.Workspace) error {
	failure := r.terraform(ctx, w, "apply", "-auto-approve", "-var=unreachable=true")
	if failure == nil || !strings.Contains(failure.Error(), "module.artifact.azurerm_subscription_template_deployment") {
		return errors.Join(errors.New("an unreachable source did not fail the wait"), failure)
	}
	if codes := errorCode.FindAllStringSubmatch(failure.Error(), -1); codes != nil {
		record(r, failedWaitCode, codes[len(codes)-1][1]) // the innermost
	}
	artifact, err := r.configuration(ctx, "artifact")
	record(r, afterFailedWait, string(valueOf(artifact.ComplianceState)))
	return err
}
