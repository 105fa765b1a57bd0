package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resourcegraph/armresourcegraph"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

const (
	address    = "module.flux.azurerm_kubernetes_cluster_extension.this"
	keptKey    = "helm-controller.detectDrift"
	removedKey = "source-controller.log-level"
)

type (
	properties = armkubernetesconfiguration.ExtensionProperties
	changes    = armkubernetesconfiguration.PatchExtensionProperties
	settings   = map[string]*string
)

// Flux takes examples/complete from install through its upgrades to destroy, and syncs configurations on its cluster.
func (s Setup) Flux(ctx context.Context) (Answers, error) {
	return s.run(ctx,
		step{"versions", (*run).listVersions},
		step{"install", (*run).install},
		step{"change settings", (*run).changeSettings},
		step{"upgrade", (*run).upgrade},
		step{"patches only", (*run).probePatchesOnly},
		step{"secret set elsewhere", (*run).upgradeOverASecret},
		step{"repair", (*run).repair},
		step{"health", (*run).queryHealth},
		step{"odd value", (*run).sendAnOddValue},
		step{"probe", (*run).probe},
		step{"uninstall", (*run).uninstall},
		step{"configurations", (*run).syncConfigurations},
		step{"parallel installs", (*run).probeParallelInstalls},
		step{"destroy", (*run).destroy},
	)
}

func (r *run) install(ctx context.Context) error {
	r.Version = r.previous
	r.Settings = map[string]string{keptKey: "true", removedKey: "debug"}
	r.Protected = map[string]string{"key" + r.canary: "value" + r.canary}
	extension, err := r.apply(ctx, 0)
	if err != nil {
		return err
	}
	identity := valueOf(extension.AksAssignedIdentity)
	r.principal = valueOf(identity.PrincipalID)
	record(r, listsSecretKeys, len(extension.ConfigurationProtectedSettings) == len(r.Protected))
	record(r, letterCaseKept, valueOf(extension.ExtensionType) == "Microsoft.Flux")
	record(r, trainOfAPin, valueOf(extension.ReleaseTrain))
	record(r, identityHasMore, identity.Type != nil || identity.TenantID != nil)
	return r.plansNothing(ctx, r.complete)
}

// changeSettings edits one key and removes another, and then sends the call again.
func (r *run) changeSettings(ctx context.Context) error {
	r.Settings = map[string]string{keptKey: "false"}
	stays, err := r.applyWithoutAKey(ctx, 0)
	if err != nil {
		return err
	}
	record(r, removedKeyStays, stays)

	r.Resend = "1"
	keptByPut, err := r.applyWithoutAKey(ctx, 1)
	if err != nil {
		return err
	}
	if stays {
		record(r, resendRemovesKey, !keptByPut)
	}
	r.Settings[removedKey] = "debug" // so that later applies pass, whatever Azure did with it
	return nil
}

// applyWithoutAKey says whether Azure still holds removedKey afterwards. The apply must fail just if it does.
func (r *run) applyWithoutAKey(ctx context.Context, deployments int) (kept bool, err error) {
	_, failure := r.apply(ctx, deployments)
	if failure != nil && !strings.Contains(failure.Error(), "[unmanaged_setting]") {
		return false, failure
	}
	after, err := r.read(ctx, "flux")
	if err != nil {
		return false, err
	}
	if kept = valueOf(after.Properties).ConfigurationSettings[removedKey] != nil; kept != (failure != nil) {
		return false, fmt.Errorf("the apply must fail just if Azure keeps the removed key. Kept: %t. Failed: %t", kept, !kept)
	}
	return kept, nil
}

// queryHealth waits, because Resource Graph lags.
func (r *run) queryHealth(ctx context.Context) error {
	query, err := os.ReadFile(filepath.Join(r.complete.Dir, "..", "health-alert", "health.kql"))
	if err != nil {
		return err
	}
	id := r.clusterID() + "/providers/Microsoft.KubernetesConfiguration/extensions/flux"
	r.verify(healthQueryFinds, r.until(ctx, func() (string, error) {
		response, err := r.arm.graph.Resources(ctx, armresourcegraph.QueryRequest{Query: new(string(query)), Subscriptions: []*string{&r.Target.SubscriptionID}}, nil)
		rows, _ := response.Data.([]any)
		for _, row := range rows {
			if columns, _ := row.(map[string]any); strings.EqualFold(fmt.Sprint(columns["id"]), id) {
				record(r, graphHasVersion, columns["running"] == r.newest)
				return fmt.Sprint(columns["state"]), err
			}
		}
		return "missing", err
	}, "succeeded"))
	return nil
}

// sendAnOddValue comes late, because Helm may refuse it. Flux reads no such key, and a template would take the value for an expression.
func (r *run) sendAnOddValue(ctx context.Context) error {
	r.Settings["liveTest"], r.Resend = "[odd]", "2"
	_, err := r.apply(ctx, 1)
	r.verify(oddStaysText, err)
	if err == nil {
		return nil
	}
	return answered(r.patch(ctx, changes{ConfigurationSettings: settings{"liveTest": new("plain")}}))
}

// uninstall comes before the cluster goes, since the extension would then be "not found" whatever the module did.
func (r *run) uninstall(ctx context.Context) error {
	if err := r.terraform(ctx, r.complete, "destroy", "-auto-approve", "-target="+address); err != nil {
		return err
	}
	_, err := r.read(ctx, "flux")
	return confirmGone("extension", err)
}

func (r *run) destroy(ctx context.Context) error {
	if err := r.terraform(ctx, r.complete, "destroy", "-auto-approve"); err != nil {
		return err
	}
	_, err := r.arm.resources.NewResourceGroupsClient().Get(ctx, r.Name, nil)
	return confirmGone("resource group", err)
}

// apply checks that the plan deletes no extension and runs so many deployments, applies it, and holds the outputs against ARM.
func (r *run) apply(ctx context.Context, deployments int) (*properties, error) {
	if err := workspace.SetVariables(r.complete, r.variables); err != nil {
		return nil, err
	}
	plan, err := r.plan(ctx, r.complete)
	if err != nil {
		return nil, err
	}
	for _, change := range plan.ResourceChanges {
		if actions := change.Change.Actions; change.Address == address && (actions.Delete() || actions.Replace()) {
			return nil, errors.New("the plan would uninstall the extension")
		}
	}
	if planned := len(deploymentsIn(plan)); planned != deployments {
		return nil, fmt.Errorf("the plan would run %d deployments, and not %d", planned, deployments)
	}
	if err := r.terraform(ctx, r.complete, "apply", "live.tfplan"); err != nil {
		return nil, err
	}

	outputs, err := output[posture](r, r.complete, "posture")
	if err != nil {
		return nil, err
	}
	extension, err := r.read(ctx, "flux")
	if err != nil {
		return nil, err
	}
	return extension.Properties, compare(outputs, r.Settings, extension)
}

func (r *run) read(ctx context.Context, name string) (armkubernetesconfiguration.Extension, error) {
	response, err := r.arm.extensions.Get(ctx, r.Name, clusterProvider, clusterType, r.Name, name, nil)
	return response.Extension, err
}
