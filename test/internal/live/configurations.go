package live

import (
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/keyvault/armkeyvault/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

//go:embed configurations/main.tf
var configurations string

// syncConfigurations installs Flux again, through modules/flux, with four configurations, and then Argo CD.
func (r *run) syncConfigurations(ctx context.Context) error {
	// GitHub may refuse a made-up token even for a public repository, so only a real one is waited for.
	token, wait := r.canary, "0s"
	if r.Target.GitToken != "" {
		token, wait = r.Target.GitToken, "10m"
	}
	version, err := r.storeToken(ctx, token)
	if err != nil {
		return err
	}
	w := r.Open("test/internal/live/configurations")
	if err := w.Write("main.tf", configurations); err != nil {
		return err
	}
	if err := prepare(ctx, r, w, map[string]map[string]string{"run": {
		"cluster_id": r.clusterID(), "key_vault_id": r.inGroup("Microsoft.KeyVault/vaults/" + r.Name), "token_version": version, "token_wait": wait,
	}}); err != nil {
		return err
	}
	if err := r.terraform(ctx, w, "apply", "-auto-approve"); err != nil {
		return err
	}
	if err := errors.Join(r.checkSynced(ctx), holdsNo(w, token)); err != nil {
		return err
	}
	r.verify(plansClean, r.plansNothing(ctx, w))
	if r.Target.App != (App{}) {
		r.verify(appSignsIn, r.syncThroughApp(ctx, w))
	}
	r.verify(argoInstalls, r.installArgoCD(ctx, w))
	r.verify(suspensionShows, r.suspend(ctx, w))
	if err := r.failTheWait(ctx, w); err != nil {
		return err
	}
	if err := r.terraform(ctx, w, "destroy", "-auto-approve"); err != nil {
		return err
	}

	// The provider refuses to delete a resource group that holds what it does not manage.
	_, err = r.arm.keyVault.NewVaultsClient().Delete(ctx, r.Name, r.Name, nil)
	return err
}

// storeToken goes through Resource Manager, which needs no role on the vault's data and keeps the token out of every state.
func (r *run) storeToken(ctx context.Context, token string) (version string, err error) {
	if err := begun(r.arm.keyVault.NewVaultsClient().BeginCreateOrUpdate(ctx, r.Name, r.Name, armkeyvault.VaultCreateOrUpdateParameters{
		Location: &r.Location,
		Properties: &armkeyvault.VaultProperties{
			TenantID: new(r.Target.TerraformEnv["ARM_TENANT_ID"]), EnableRbacAuthorization: new(true), EnabledForTemplateDeployment: new(true),
			SKU: &armkeyvault.SKU{Family: new(armkeyvault.SKUFamilyA), Name: new(armkeyvault.SKUNameStandard)},
		},
	}, nil)).wait(ctx, r.arm); err != nil {
		return "", err
	}
	return r.storeSecret(ctx, "git-token", token)
}

func (r *run) storeSecret(ctx context.Context, name, value string) (version string, err error) {
	secret, err := r.arm.keyVault.NewSecretsClient().CreateOrUpdate(ctx, r.Name, r.Name, name,
		armkeyvault.SecretCreateOrUpdateParameters{Properties: &armkeyvault.SecretProperties{Value: &value}}, nil)
	return path.Base(valueOf(valueOf(secret.Properties).SecretURIWithVersion)), err
}

func (r *run) configuration(ctx context.Context, name string) (armkubernetesconfiguration.FluxConfigurationProperties, error) {
	response, err := r.arm.configurations.Get(ctx, r.Name, clusterProvider, clusterType, r.Name, name, nil)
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
	if err != nil {
		return err
	}
	_, listed := token.ConfigurationProtectedSettings["httpsKey"]
	record(r, listsCredential, listed)
	if r.Target.GitToken != "" {
		record(r, tokenSignsIn, valueOf(token.ComplianceState) == compliant)
	}
	return r.until(ctx, func() (string, error) {
		public, err := r.configuration(ctx, "public")
		return string(valueOf(public.ComplianceState)), err
	}, string(compliant))
}

// syncThroughApp adds a configuration for one apply, which waits for its sync.
func (r *run) syncThroughApp(ctx context.Context, w *workspace.Workspace) error {
	app := r.Target.App
	version, err := r.storeSecret(ctx, "github-app", app.PrivateKey)
	if err != nil {
		return err
	}
	variable := fmt.Sprintf("-var=app={ url = %q, id = %q, installation_id = %q, key_version = %q }", app.URL, app.ID, app.InstallationID, version)
	if err := r.terraform(ctx, w, "apply", "-auto-approve", variable); err != nil {
		return err
	}
	held, err := r.configuration(ctx, "app")
	if state := valueOf(held.ComplianceState); state != armkubernetesconfiguration.FluxComplianceStateCompliant {
		return errors.Join(fmt.Errorf("the App's configuration is %s", state), err)
	}
	return errors.Join(holdsNo(w, app.PrivateKey), r.terraform(ctx, w, "plan", "-detailed-exitcode", variable))
}

// suspend stops the OCI and the Git configuration behind Terraform's back. The plan must name that for both.
func (r *run) suspend(ctx context.Context, w *workspace.Workspace) error {
	patch := armkubernetesconfiguration.FluxConfigurationPatch{Properties: &armkubernetesconfiguration.FluxConfigurationPatchProperties{Suspend: new(true)}}
	for _, name := range []string{"artifact", "token"} {
		if err := begun(r.arm.configurations.BeginUpdate(ctx, r.Name, clusterProvider, clusterType, r.Name, name, patch, nil)).wait(ctx, r.arm); err != nil {
			return err
		}
	}
	plan, err := r.plan(ctx, w)
	if err != nil {
		return err
	}
	shown := 0
	for _, deployment := range deploymentsIn(plan) {
		if tags, _ := deployment["tags"].(map[string]any); tags["continuous_reconciliation_enabled"] != nil {
			shown++
		}
	}
	if shown != 2 {
		return fmt.Errorf("the plan shows %d of the two suspensions", shown)
	}
	return nil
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
	if failure == nil || !strings.Contains(failure.Error(), "module.artifact.module.deployment.azurerm_subscription_template_deployment") {
		return errors.Join(errors.New("an unreachable source did not fail the wait"), failure)
	}
	if codes := errorCode.FindAllStringSubmatch(failure.Error(), -1); codes != nil {
		record(r, failedWaitCode, codes[len(codes)-1][1]) // the innermost
	}
	artifact, err := r.configuration(ctx, "artifact")
	record(r, afterFailedWait, string(valueOf(artifact.ComplianceState)))
	return errors.Join(err, r.repairConfiguration(ctx, w))
}

func (r *run) repairConfiguration(ctx context.Context, w *workspace.Workspace) error {
	broken, err := r.configuration(ctx, "plain")
	if err != nil || valueOf(broken.ProvisioningState) != "Failed" {
		return err // the question stays open
	}
	failure := r.terraform(ctx, w, "apply", "-auto-approve")
	repaired, err := r.configuration(ctx, "plain")
	if state := valueOf(repaired.ProvisioningState); state != "Succeeded" {
		failure = errors.Join(failure, fmt.Errorf("the configuration is still %s", state))
	}
	r.verify(repairsConfiguration, failure)
	return err
}
