package live

import (
	"context"
	"errors"
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dataprotection/armdataprotection/v3"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/keyvault/armkeyvault/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resourcegraph/armresourcegraph"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armdeployments"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
)

// client holds the SDK's clients for one subscription.
type client struct {
	polling *runtime.PollUntilDoneOptions

	resources      *armresources.ClientFactory
	deployments    *armdeployments.DeploymentsClient
	backup         *armdataprotection.ClientFactory
	keyVault       *armkeyvault.ClientFactory
	graph          *armresourcegraph.Client
	extensions     *armkubernetesconfiguration.ExtensionsClient
	configurations *armkubernetesconfiguration.FluxConfigurationsClient
	raw            *arm.Client // for an extension type's versions, which none of the others lists
}

func newClient(target Target) (client, error) {
	c := client{polling: &runtime.PollUntilDoneOptions{Frequency: target.Poll}}
	subscription, credential := target.SubscriptionID, target.Credential

	// The SDK's own version has no OCI source.
	withOCI := valueOf(target.Options)
	withOCI.APIVersion = "2025-04-01"

	var errs [8]error
	c.resources, errs[0] = armresources.NewClientFactory(subscription, credential, target.Options)
	c.deployments, errs[1] = armdeployments.NewDeploymentsClient(subscription, credential, target.Options)
	c.backup, errs[2] = armdataprotection.NewClientFactory(subscription, credential, target.Options)
	c.keyVault, errs[3] = armkeyvault.NewClientFactory(subscription, credential, target.Options)
	c.graph, errs[4] = armresourcegraph.NewClient(credential, target.Options)
	c.extensions, errs[5] = armkubernetesconfiguration.NewExtensionsClient(subscription, credential, target.Options)
	c.configurations, errs[6] = armkubernetesconfiguration.NewFluxConfigurationsClient(subscription, credential, &withOCI)
	c.raw, errs[7] = arm.NewClient("live", "v1.0.0", credential, target.Options)
	return c, errors.Join(errs[:]...)
}

// operation is what one of the SDK's Begin methods returns.
type operation[T any] struct {
	poller *runtime.Poller[T]
	err    error
}

func begun[T any](poller *runtime.Poller[T], err error) operation[T] {
	return operation[T]{poller, err}
}

func (o operation[T]) result(ctx context.Context, c client) (result T, err error) {
	if o.err != nil {
		return result, o.err
	}
	return o.poller.PollUntilDone(ctx, c.polling)
}

func (o operation[T]) wait(ctx context.Context, c client) error {
	_, err := o.result(ctx, c)
	return err
}

func pages[T any](ctx context.Context, pager *runtime.Pager[T]) (all []T, err error) {
	for pager.More() {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, page)
	}
	return all, nil
}

func isNotFound(err error) bool {
	response, ok := errors.AsType[*azcore.ResponseError](err)
	return ok && response.StatusCode == http.StatusNotFound
}

// confirmGone takes the error of a read, and accepts only "not found".
func confirmGone(what string, err error) error {
	if isNotFound(err) {
		return nil
	}
	return errors.Join(errors.New("ARM does not confirm that the "+what+" is gone"), err)
}

// gone takes "not found" for success.
func gone(err error) error {
	if isNotFound(err) {
		return nil
	}
	return err
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
