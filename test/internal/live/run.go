package live

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	tfjson "github.com/hashicorp/terraform-json"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

const (
	// CleanupTime is kept free before the deadline for deleting the cluster.
	CleanupTime = 25 * time.Minute
	// Lifetime is how long the sweep leaves a group alone, and so the longest a run may take.
	Lifetime = 3 * time.Hour

	address    = "module.flux.azurerm_kubernetes_cluster_extension.this"
	keptKey    = "helm-controller.detectDrift"
	removedKey = "source-controller.log-level"
)

// Observations are what public evidence leaves open about Azure, and the stand-in assumes.
type Observations struct {
	RemovedKeyStays bool
	LetterCaseKept  bool
	TrainOfAPin     string
}

type variables struct {
	Name      string            `json:"name"`
	Tags      map[string]string `json:"tags"`
	Version   string            `json:"flux_version,omitempty"`
	Settings  map[string]string `json:"flux_settings"`
	Protected map[string]string `json:"flux_protected_settings"`
}

type run struct {
	workspace  *workspace.Workspace
	groups     *armresources.ResourceGroupsClient
	extensions *armkubernetesconfiguration.ExtensionsClient
	variables  variables
	canary     string
	seen       Observations
}

// Run takes examples/complete, open in w, from apply to destroy. Whatever
// happens, it deletes the resource group before it returns, and it stops other
// work CleanupTime before the deadline to do so.
func Run(ctx context.Context, target Target, w *workspace.Workspace, deadline time.Time) (seen Observations, err error) {
	if time.Until(deadline) <= CleanupTime {
		return seen, fmt.Errorf("the deadline leaves no time beside %s for cleaning up: pass go test a longer -timeout, as make e2e-test does", CleanupTime)
	}
	r := &run{workspace: w, canary: strings.ToLower(rand.Text())}
	r.variables = variables{
		Name:      "aksext-live-" + strings.ToLower(rand.Text()[:8]),
		Tags:      map[string]string{OwnerTag: Owner, ExpiresTag: time.Now().Add(Lifetime).UTC().Format(time.RFC3339)},
		Settings:  map[string]string{keptKey: "true", removedKey: "debug"},
		Protected: map[string]string{"key" + r.canary: "value" + r.canary},
	}
	w.AddEnv(target.TerraformEnv)
	if r.groups, err = armresources.NewResourceGroupsClient(target.SubscriptionID, target.Credential, target.Options); err != nil {
		return seen, err
	}
	if r.extensions, err = armkubernetesconfiguration.NewExtensionsClient(target.SubscriptionID, target.Credential, target.Options); err != nil {
		return seen, err
	}

	// Through ARM, because a failed apply can leave resources that the state lacks.
	defer func() {
		cleanup, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline.Add(-time.Minute))
		defer cancel()
		err = errors.Join(err, deleteGroup(cleanup, r.groups, r.variables.Name))
	}()

	work, cancel := context.WithDeadline(ctx, deadline.Add(-CleanupTime))
	defer cancel()
	for _, step := range []struct {
		name string
		do   func(context.Context) error
	}{
		{"init", w.Init},
		{"install", r.install},
		{"re-plan", r.replan},
		{"change settings", r.changeSettings},
		{"pin", r.pin},
		{"destroy", r.destroy},
	} {
		if err := step.do(work); err != nil {
			return r.seen, fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return r.seen, nil
}

func (r *run) install(ctx context.Context) error {
	extension, err := r.apply(ctx, tfjson.Actions.Create)
	if err != nil {
		return err
	}
	r.seen.LetterCaseKept = valueOf(extension.ExtensionType) == "Microsoft.Flux"
	return nil
}

func (r *run) replan(ctx context.Context) error {
	if output, err := r.terraform(ctx, "plan", "-detailed-exitcode"); err != nil {
		return fmt.Errorf("the plan is not empty: %w\n%s", err, output)
	}
	return nil
}

func (r *run) changeSettings(ctx context.Context) error {
	r.variables.Settings = map[string]string{keptKey: "false"}
	extension, err := r.apply(ctx, tfjson.Actions.Update)
	if err != nil {
		return err
	}
	_, r.seen.RemovedKeyStays = extension.ConfigurationSettings[removedKey]
	r.variables.Version = valueOf(extension.CurrentVersion) // for the next step
	return nil
}

func (r *run) pin(ctx context.Context) error {
	extension, err := r.apply(ctx, tfjson.Actions.Replace)
	if err != nil {
		return err
	}
	r.seen.TrainOfAPin = valueOf(extension.ReleaseTrain)
	if valueOf(extension.Version) != r.variables.Version {
		return fmt.Errorf("ARM has the pin %q, expected %q", valueOf(extension.Version), r.variables.Version)
	}
	return nil
}

// The extension goes first, since on a deleted cluster it would be "not found" whatever the module did.
func (r *run) destroy(ctx context.Context) error {
	if _, err := r.terraform(ctx, "destroy", "-auto-approve", "-target="+address); err != nil {
		return err
	}
	if _, err := r.read(ctx); !isNotFound(err) {
		return errors.Join(errors.New("ARM does not confirm that the extension is gone"), err)
	}
	if _, err := r.terraform(ctx, "destroy", "-auto-approve"); err != nil {
		return err
	}
	if _, err := r.groups.Get(ctx, r.variables.Name, nil); !isNotFound(err) {
		return errors.Join(errors.New("ARM does not confirm that the resource group is gone"), err)
	}
	return nil
}

// apply checks what the plan does to the extension, applies it, and holds the outputs against ARM.
func (r *run) apply(ctx context.Context, expected func(tfjson.Actions) bool) (*armkubernetesconfiguration.ExtensionProperties, error) {
	if err := workspace.SetVariables(r.workspace, r.variables); err != nil {
		return nil, err
	}
	if _, err := r.terraform(ctx, "plan", "-out=live.tfplan"); err != nil {
		return nil, err
	}
	var plan tfjson.Plan
	if err := decode(ctx, r.workspace, &plan, "show", "-json", "live.tfplan"); err != nil {
		return nil, err
	}
	for _, change := range plan.ResourceChanges {
		if change.Address == address && !expected(change.Change.Actions) {
			return nil, fmt.Errorf("the plan would %v the extension", change.Change.Actions)
		}
	}
	if _, err := r.terraform(ctx, "apply", "live.tfplan"); err != nil {
		return nil, err
	}

	var outputs posture
	if err := decode(ctx, r.workspace, &outputs, "output", "-json", "posture"); err != nil {
		return nil, err
	}
	extension, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	return extension.Properties, compare(outputs, r.variables.Settings, extension)
}

func (r *run) read(ctx context.Context) (armkubernetesconfiguration.Extension, error) {
	response, err := r.extensions.Get(ctx, r.variables.Name, "Microsoft.ContainerService", "managedClusters", r.variables.Name, "flux", nil)
	return response.Extension, err
}

// terraform runs a command whose output people read, which must not hold the canary.
func (r *run) terraform(ctx context.Context, command string, args ...string) (string, error) {
	output, err := r.workspace.Run(ctx, append([]string{command, "-no-color"}, args...)...)
	if strings.Contains(fmt.Sprint(output, err), r.canary) {
		return "", fmt.Errorf("terraform %s printed a protected key or value", command)
	}
	return output, err
}

func decode[T any](ctx context.Context, w *workspace.Workspace, into *T, args ...string) error {
	text, err := w.Run(ctx, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}
