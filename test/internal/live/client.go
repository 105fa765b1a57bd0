package live

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
)

// The API versions of the calls that have no SDK client here.
const (
	backupAPI    = "?api-version=2024-04-01"
	clusterAPI   = "?api-version=2024-09-01"
	resourcesAPI = "?api-version=2022-09-01"
	storageAPI   = "?api-version=2023-05-01"
	vaultAPI     = "?api-version=2023-07-01"
	versionsAPI  = "?api-version=2024-11-01-preview"
)

// client sends any call to Resource Manager.
type client struct {
	*arm.Client
	subscription string
	polling      *runtime.PollUntilDoneOptions
}

func newClient(target Target) (client, error) {
	inner, err := arm.NewClient("live", "v1.0.0", target.Credential, target.Options)
	return client{inner, "/subscriptions/" + target.SubscriptionID, &runtime.PollUntilDoneOptions{Frequency: target.Poll}}, err
}

func (c client) group(name string) string { return c.subscription + "/resourcegroups/" + name }

// send makes a call with a JSON body, which may be empty, and waits for its result.
func send[T any](ctx context.Context, c client, method, path, body string) (result T, err error) {
	request, err := runtime.NewRequest(ctx, method, c.Endpoint()+path)
	if err == nil && body != "" {
		err = runtime.MarshalAsJSON(request, json.RawMessage(body))
	}
	if err != nil {
		return result, err
	}
	response, err := c.Pipeline().Do(request)
	if err != nil {
		return result, err
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode >= http.StatusBadRequest {
		return result, runtime.NewResponseError(response)
	}
	poller, err := runtime.NewPoller[T](response, c.Pipeline(), nil)
	if err != nil {
		return result, err
	}
	return poller.PollUntilDone(ctx, c.polling)
}

func (c client) do(ctx context.Context, method, path, body string) error {
	_, err := send[struct{}](ctx, c, method, path, body)
	return err
}

func list[T any](ctx context.Context, c client, path string) (all []T, err error) {
	for path != "" {
		page, err := send[struct {
			Value    []T
			NextLink string
		}](ctx, c, http.MethodGet, path, "")
		if err != nil {
			return nil, err
		}
		all, path = append(all, page.Value...), strings.TrimPrefix(page.NextLink, c.Endpoint())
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
