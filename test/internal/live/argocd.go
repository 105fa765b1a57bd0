package live

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

func (r *run) installArgoCD(ctx context.Context, w *workspace.Workspace) error {
	if err := r.terraform(ctx, w, "apply", "-auto-approve", "-var=argocd=true"); err != nil {
		return err
	}
	if err := r.until(ctx, func() (string, error) {
		extension, err := r.read(ctx, "argocd")
		return string(valueOf(valueOf(extension.Properties).ProvisioningState)), err
	}, "Succeeded"); err != nil {
		return err
	}

	syncStatus := func() (string, error) {
		return r.onCluster(ctx, "kubectl get application root --namespace argocd --output jsonpath={.status.sync.status}")
	}
	if _, err := syncStatus(); err != nil {
		return answered(err) // the cluster cannot be seen, so the question stays open
	}
	r.verify(applicationSyncs, r.until(ctx, syncStatus, "Synced"))
	return nil
}

// onCluster runs a command through AKS, which needs no route to the API server, and returns what it printed.
func (r *run) onCluster(ctx context.Context, command string) (string, error) {
	type result struct{ Properties struct{ Logs string } }
	request, err := runtime.NewRequest(ctx, http.MethodPost, r.arm.raw.Endpoint()+r.clusterID()+"/runCommand?api-version="+clusterAPI)
	if err != nil {
		return "", err
	}
	marshalErr := runtime.MarshalAsJSON(request, map[string]string{"command": command})
	response, err := r.arm.raw.Pipeline().Do(request) //nolint:bodyclose // the SDK's pipeline has read and closed it
	if err := errors.Join(marshalErr, err); err != nil {
		return "", err
	}
	if !runtime.HasStatusCode(response, http.StatusOK, http.StatusAccepted) {
		return "", runtime.NewResponseError(response)
	}
	ran, err := begun(runtime.NewPoller[result](response, r.arm.raw.Pipeline(), nil)).result(ctx, r.arm)
	return strings.TrimSpace(ran.Properties.Logs), err
}
