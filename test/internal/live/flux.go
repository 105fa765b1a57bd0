package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"
	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

const (
	address    = "module.flux.azurerm_kubernetes_cluster_extension.this"
	keptKey    = "helm-controller.detectDrift"
	removedKey = "source-controller.log-level"

	// Flux reads no such key. A template would take the value for an expression.
	oddKey, oddValue = "liveTest", "[odd]"
)

type properties = armkubernetesconfiguration.ExtensionProperties

// Flux takes examples/complete from install through an upgrade to destroy, and syncs configurations on its cluster.
func (s Setup) Flux(ctx context.Context) (Answers, error) {
	return s.run(ctx,
		step{"install", (*run).install},
		step{"change settings", (*run).changeSettings},
		step{"upgrade", (*run).upgrade},
		step{"probe", (*run).probe},
		step{"uninstall", (*run).uninstall},
		step{"configurations", (*run).syncConfigurations},
		step{"parallel installs", (*run).probeParallelInstalls},
		step{"destroy", (*run).destroy},
	)
}

// lastTwoVersions gives the version of Flux before the newest, and the newest.
func (r *run) lastTwoVersions(ctx context.Context) (previous, newest string, err error) {
	listed, err := list[struct {
		Properties struct{ Version *version.Version }
	}](ctx, r.arm,
		r.clusterID()+"/providers/Microsoft.KubernetesConfiguration/extensionTypes/microsoft.flux/versions"+versionsAPI+"&releaseTrain=stable")
	var versions []*version.Version
	for _, entry := range listed {
		versions = append(versions, entry.Properties.Version)
	}
	if len(versions) < 2 {
		return "", "", errors.Join(errors.New("ARM lists fewer than two versions of Flux"), err)
	}
	slices.SortFunc(versions, func(a, b *version.Version) int { return b.Compare(a) })
	return versions[1].Original(), versions[0].Original(), nil
}

func (r *run) install(ctx context.Context) (err error) {
	if r.Version, _, err = r.lastTwoVersions(ctx); err != nil {
		return err
	}
	r.Settings = map[string]string{keptKey: "true", removedKey: "debug", oddKey: oddValue}
	r.Protected = map[string]string{"key" + r.canary: "value" + r.canary}
	extension, err := r.apply(ctx, tfjson.Actions.Create)
	if err != nil {
		return err
	}
	identity := valueOf(extension.AksAssignedIdentity)
	record(r, letterCaseKept, valueOf(extension.ExtensionType) == "Microsoft.Flux")
	record(r, trainOfAPin, valueOf(extension.ReleaseTrain))
	record(r, identityHasMore, identity.Type != nil || identity.TenantID != nil)
	return r.plansNothing(ctx, r.complete)
}

func (r *run) changeSettings(ctx context.Context) error {
	r.Settings = map[string]string{keptKey: "false", oddKey: oddValue}
	extension, err := r.apply(ctx, tfjson.Actions.Update)
	if err != nil {
		return err
	}
	record(r, removedKeyStays, extension.ConfigurationSettings[removedKey] != nil)
	r.Settings[removedKey] = "debug" // so that later plans are empty, whatever Azure did with it
	return nil
}

// upgrade moves in place to the newest version, and then to the Stable train.
func (r *run) upgrade(ctx context.Context) error {
	_, newest, err := r.lastTwoVersions(ctx)
	if err != nil {
		return err
	}
	installed, err := r.read(ctx)
	if err != nil {
		return err
	}
	before := valueOf(installed.Properties)
	for _, pin := range []string{newest, ""} {
		r.Version = pin
		after, err := r.apply(ctx, func(a tfjson.Actions) bool { return a.NoOp() || a.Update() })
		switch {
		case err != nil:
			return err
		case valueOf(after.CurrentVersion) != newest || valueOf(before.CurrentVersion) == newest:
			return fmt.Errorf("currentVersion went from %q to %q, and not up to %q", valueOf(before.CurrentVersion), valueOf(after.CurrentVersion), newest)
		case valueOf(after.Version) != pin:
			return fmt.Errorf("ARM has the pin %q, expected %q", valueOf(after.Version), pin)
		case valueOf(valueOf(after.AksAssignedIdentity).PrincipalID) != valueOf(valueOf(before.AksAssignedIdentity).PrincipalID):
			return errors.New("the principal changed, so the upgrade was not in place")
		}
	}
	return r.plansNothing(ctx, r.complete)
}

// uninstall comes before the cluster goes, since the extension would then be "not found" whatever the module did.
func (r *run) uninstall(ctx context.Context) error {
	if err := r.terraform(ctx, r.complete, "destroy", "-auto-approve", "-target="+address); err != nil {
		return err
	}
	_, err := r.read(ctx)
	return confirmGone("extension", err)
}

func (r *run) destroy(ctx context.Context) error {
	if err := r.terraform(ctx, r.complete, "destroy", "-auto-approve"); err != nil {
		return err
	}
	return confirmGone("resource group", r.arm.do(ctx, http.MethodGet, r.arm.group(r.Name)+resourcesAPI, ""))
}

// apply checks what the plan does to the extension, applies it, and holds the outputs against ARM.
func (r *run) apply(ctx context.Context, expected func(tfjson.Actions) bool) (*properties, error) {
	if err := workspace.SetVariables(r.complete, r.variables); err != nil {
		return nil, err
	}
	if err := r.terraform(ctx, r.complete, "plan", "-out=live.tfplan"); err != nil {
		return nil, err
	}
	plan, err := r.complete.ShowPlan(r.T, "live.tfplan")
	if err != nil {
		return nil, err
	}
	for _, change := range plan.ResourceChanges {
		if change.Address == address && !expected(change.Change.Actions) {
			return nil, fmt.Errorf("the plan would %v the extension", change.Change.Actions)
		}
	}
	if err := r.terraform(ctx, r.complete, "apply", "live.tfplan"); err != nil {
		return nil, err
	}

	outputs, err := output[posture](r, r.complete, "posture")
	if err != nil {
		return nil, err
	}
	extension, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	return extension.Properties, compare(outputs, r.Settings, extension)
}

func (r *run) read(ctx context.Context) (armkubernetesconfiguration.Extension, error) {
	response, err := r.sdk.NewExtensionsClient().Get(ctx, r.Name, clusterProvider, clusterType, r.Name, "flux", nil)
	return response.Extension, err
}
