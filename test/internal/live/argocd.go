package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// awkward is an annotation of the target in configurations/main.tf.
const awkward = `say "a,b" {{ c }} d\e`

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

	// The wait also covers the time that the run's new role on the cluster takes to spread.
	r.verify(applicationSyncs, r.until(ctx, func() (string, error) {
		application, err := inArgoCD[struct {
			Status struct{ Sync struct{ Status string } }
		}](ctx, r, "application root")
		if errors.Is(err, errNoObject) {
			return err.Error(), nil
		}
		return application.Status.Sync.Status, err
	}, "Synced"))
	r.verify(targetArrives, r.checkTarget(ctx))

	settings, err := inArgoCD[struct{ Data map[string]string }](ctx, r, "configmap argocd-cm")
	if err == nil {
		record(r, backslashBecomes, settings.Data["backslash"])
	}
	return err
}

func (r *run) checkTarget(ctx context.Context) error {
	secret, err := inArgoCD[struct {
		Metadata struct{ Labels, Annotations map[string]string }
		Data     struct{ Config []byte }
	}](ctx, r, "secret target-self")
	if err != nil {
		return err
	}
	if label, annotation := secret.Metadata.Labels["live"], secret.Metadata.Annotations["awkward"]; label != "true" || annotation != awkward || !json.Valid(secret.Data.Config) {
		return fmt.Errorf("the target's Secret has the label %q, the annotation %q and the config %s", label, annotation, secret.Data.Config)
	}
	return nil
}

var errNoObject = errors.New("kubectl printed no object")

// inArgoCD reads an object in Argo CD's namespace.
func inArgoCD[T any](ctx context.Context, r *run, kindAndName string) (object T, err error) {
	printed, err := r.onCluster(ctx, "kubectl get "+kindAndName+" --namespace argocd --output json")
	if err == nil && json.Unmarshal([]byte(printed), &object) != nil {
		err = fmt.Errorf("%w: %s", errNoObject, printed)
	}
	return object, err
}

// onCluster runs a command through AKS, which needs no route to the API server, and returns what it printed.
func (r *run) onCluster(ctx context.Context, command string) (string, error) {
	type result struct{ Properties struct{ Logs string } }
	token, err := r.Target.Credential.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{fakearm.ClusterScope}})
	if err != nil {
		return "", err
	}
	request, err := runtime.NewRequest(ctx, http.MethodPost, r.arm.raw.Endpoint()+r.clusterID()+"/runCommand?api-version="+clusterAPI)
	if err != nil {
		return "", err
	}
	if err := runtime.MarshalAsJSON(request, map[string]string{"command": command, "clusterToken": token.Token}); err != nil {
		return "", err
	}
	response, err := r.arm.raw.Pipeline().Do(request) //nolint:bodyclose // the SDK's pipeline has read and closed it
	if err != nil {
		return "", err
	}
	if !runtime.HasStatusCode(response, http.StatusOK, http.StatusAccepted) {
		return "", runtime.NewResponseError(response)
	}
	ran, err := begun(runtime.NewPoller[result](response, r.arm.raw.Pipeline(), nil)).result(ctx, r.arm)
	return ran.Properties.Logs, err
}
