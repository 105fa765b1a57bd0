package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// The probes ask Azure what the modules never send, or what a deployment hides.
// To a probe, a refusal or a failure is an answer.
func answered(err error) error {
	if _, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return nil
	}
	return err
}

func (r *run) probe(ctx context.Context) error {
	status, err := r.put(ctx, "second", properties{ExtensionType: new("Microsoft.Flux"), AutoUpgradeMinorVersion: new(true)})
	if answered(err) != nil {
		return err
	}
	record(r, secondStatus, status)

	patch := func(sent changes) func() error { return func() error { return r.patch(ctx, sent) } }
	pin := func(version string) func() error {
		return func() (err error) {
			status, err = r.put(ctx, "flux", properties{ExtensionType: new("Microsoft.Flux"), Version: &version, AutoUpgradeMinorVersion: new(false), ConfigurationSettings: settings{keptKey: new("false")}})
			return err
		}
	}
	for _, p := range []struct {
		write func() error
		read  func(after properties)
	}{
		{patch(changes{ConfigurationSettings: azcore.NullValue[settings](), ConfigurationProtectedSettings: azcore.NullValue[settings]()}), func(after properties) {
			record(r, nullMapKeeps, after.ConfigurationSettings[keptKey] != nil && len(after.ConfigurationProtectedSettings) > 0)
		}},
		{patch(changes{ConfigurationProtectedSettings: settings{"other": new("value")}}), func(after properties) {
			record(r, secretsReplaced, len(after.ConfigurationProtectedSettings) == 1)
		}},
		{pin(r.newest), func(after properties) {
			record(r, putStatus, status)
			record(r, putKeepsSecrets, len(after.ConfigurationProtectedSettings) > 0)
			record(r, putKeepsScope, valueOf(valueOf(valueOf(after.Scope).Cluster).ReleaseNamespace))
		}},
		{patch(changes{ConfigurationProtectedSettings: settings{}}), func(after properties) {
			record(r, emptyMapWipes, len(after.ConfigurationProtectedSettings) == 0)
		}},
		{patch(changes{Version: new(fakearm.MissingVersion), ConfigurationSettings: settings{"failed": new("true")}}), func(after properties) {
			record(r, failedPatchStays, after.ConfigurationSettings["failed"] != nil)
		}},
	} {
		if err := answered(p.write()); err != nil {
			return err
		}
		after, err := r.read(ctx, "flux")
		if err != nil {
			return err
		}
		p.read(valueOf(after.Properties))
	}
	return nil
}

// probePatchesOnly sets a mode that only a newer API has, on the unpinned extension, and then sends the call again.
func (r *run) probePatchesOnly(ctx context.Context) error {
	const api = "2025-03-01"
	id, resources := r.clusterID()+"/providers/Microsoft.KubernetesConfiguration/extensions/flux", r.arm.resources.NewClient()
	patch := armresources.GenericResource{Properties: map[string]string{"autoUpgradeMode": "patch"}}
	if err := begun(resources.BeginUpdateByID(ctx, id, api, patch, nil)).wait(ctx, r.arm); err != nil {
		return answered(err)
	}
	older, err := r.read(ctx, "flux")
	if err != nil {
		return err
	}
	held := valueOf(older.Properties)
	record(r, patchModeReadsAs, fmt.Sprintf("auto-upgrade %t, version %q", valueOf(held.AutoUpgradeMinorVersion), valueOf(held.Version)))

	r.Resend = "patches only"
	if _, err := r.apply(ctx, 1); err != nil {
		return err
	}
	newer, err := resources.GetByID(ctx, id, api, nil)
	after, _ := newer.Properties.(map[string]any)
	record(r, upgradeResetsMode, after["autoUpgradeMode"] != "patch")
	return err
}

// probeParallelInstalls leaves its extensions to go with the cluster.
func (r *run) probeParallelInstalls(ctx context.Context) error {
	results := make(chan error)
	for _, name := range []string{"dapr", "appconfiguration"} {
		go func() {
			_, err := r.put(ctx, name, properties{ExtensionType: new("Microsoft." + name), AutoUpgradeMinorVersion: new(true)})
			results <- err
		}()
	}
	first, second := <-results, <-results
	record(r, parallelInstalls, first == nil && second == nil)
	return errors.Join(answered(first), answered(second))
}

// put returns the status of the first answer, and waits for the result.
func (r *run) put(ctx context.Context, name string, sent properties) (int, error) {
	var first *http.Response
	err := begun(r.arm.extensions.BeginCreate(policy.WithCaptureResponse(ctx, &first), r.Name, clusterProvider, clusterType, r.Name, name,
		armkubernetesconfiguration.Extension{Properties: &sent}, nil)).wait(ctx, r.arm)
	return valueOf(first).StatusCode, err
}

func (r *run) patch(ctx context.Context, sent changes) error {
	return begun(r.arm.extensions.BeginUpdate(ctx, r.Name, clusterProvider, clusterType, r.Name, "flux", armkubernetesconfiguration.PatchExtension{Properties: &sent}, nil)).wait(ctx, r.arm)
}
