package live

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
)

// The tags that mark a resource group as this test's to delete.
const (
	OwnerTag   = "created-by"
	Owner      = "terraform-azurerm-kubernetes-cluster-extension-live-test"
	ExpiresTag = "expires-at"
)

// Sweep deletes the resource groups that carry this test's tag and have
// expired, and returns their names.
func Sweep(ctx context.Context, target Target, now time.Time) ([]string, error) {
	groups, err := armresources.NewResourceGroupsClient(target.SubscriptionID, target.Credential, target.Options)
	if err != nil {
		return nil, err
	}
	var swept []string
	var failures []error
	for pager := groups.NewListPager(nil); pager.More(); {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return swept, errors.Join(append(failures, err)...)
		}
		for _, group := range page.Value {
			if !hasExpired(group, now) {
				continue
			}
			if err := deleteGroup(ctx, groups, *group.Name); err != nil {
				failures = append(failures, err)
				continue
			}
			swept = append(swept, *group.Name)
		}
	}
	return swept, errors.Join(failures...)
}

// A group that another resource manages, such as a cluster's node group, goes with its owner.
func hasExpired(group *armresources.ResourceGroup, now time.Time) bool {
	expires, err := time.Parse(time.RFC3339, valueOf(group.Tags[ExpiresTag]))
	return valueOf(group.Tags[OwnerTag]) == Owner && valueOf(group.ManagedBy) == "" && err == nil && expires.Before(now)
}

func deleteGroup(ctx context.Context, groups *armresources.ResourceGroupsClient, name string) error {
	deletion, err := groups.BeginDelete(ctx, name, nil)
	if err == nil {
		_, err = deletion.PollUntilDone(ctx, nil)
	}
	if err != nil && !isNotFound(err) {
		return fmt.Errorf("deleting resource group %s: %w", name, err)
	}
	return nil
}
