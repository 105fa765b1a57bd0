package live

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dataprotection/armdataprotection/v3"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
)

// The tags that mark a resource group as this test's to delete.
const (
	OwnerTag   = "created-by"
	Owner      = "terraform-azurerm-kubernetes-cluster-extension-live-test"
	ExpiresTag = "expires-at"
	RunTag     = "workflow-run"
)

// Sweep cleans up after the runs that have expired or were part of this workflow
// run, which a kill left behind. It returns the names of their resource groups.
func Sweep(ctx context.Context, target Target, now time.Time) (swept []string, err error) {
	c, err := newClient(target)
	if err != nil {
		return nil, err
	}
	listed, err := pages(ctx, c.resources.NewResourceGroupsClient().NewListPager(nil))
	for _, page := range listed {
		for _, group := range page.Value {
			if !isLeftOver(group, now, target.RunID) {
				continue
			}
			if failure := c.cleanUp(ctx, *group.Name, *group.Location); failure != nil {
				err = errors.Join(err, failure)
			} else {
				swept = append(swept, *group.Name)
			}
		}
	}
	return swept, err
}

// A group that another resource manages, such as a cluster's node group, goes with its owner.
func isLeftOver(group *armresources.ResourceGroup, now time.Time, runID string) bool {
	expires, err := time.Parse(time.RFC3339, valueOf(group.Tags[ExpiresTag]))
	over := (err == nil && expires.Before(now)) || (runID != "" && valueOf(group.Tags[RunTag]) == runID)
	return over && valueOf(group.Tags[OwnerTag]) == Owner && valueOf(group.ManagedBy) == ""
}

// cleanUp deletes a run's resource group, with what would block that and what would outlive it.
// It goes on after a failure, since the cluster costs money.
func (c client) cleanUp(ctx context.Context, name, location string) error {
	if err := errors.Join(
		c.endSoftDelete(ctx, name, location),
		c.deleteBackupInstances(ctx, name),
		gone(begun(c.resources.NewResourceGroupsClient().BeginDelete(ctx, name, nil)).wait(ctx, c)),
		gone(begun(c.keyVault.NewVaultsClient().BeginPurgeDeleted(ctx, name, strings.ReplaceAll(location, " ", ""), nil)).wait(ctx, c)),
		c.deleteDeployments(ctx, name),
	); err != nil {
		return fmt.Errorf("cleaning up %s: %w", name, err)
	}
	return nil
}

// endSoftDelete turns a vault's soft delete off, and brings back what it kept, which would block the vault's delete for two weeks.
func (c client) endSoftDelete(ctx context.Context, name, location string) error {
	if _, err := c.backup.NewBackupVaultsClient().Get(ctx, name, name, nil); err != nil {
		return gone(err)
	}
	_, vaultErr := c.putVault(ctx, name, location, armdataprotection.SoftDeleteStateOff)
	deleted := c.backup.NewDeletedBackupInstancesClient()
	listed, err := pages(ctx, deleted.NewListPager(name, name, nil))
	for _, page := range listed {
		for _, instance := range page.Value {
			err = errors.Join(err, begun(deleted.BeginUndelete(ctx, name, name, *instance.Name, nil)).wait(ctx, c))
		}
	}
	return errors.Join(vaultErr, err)
}

func (c client) deleteBackupInstances(ctx context.Context, name string) error {
	instances := c.backup.NewBackupInstancesClient()
	listed, err := pages(ctx, instances.NewListPager(name, name, nil))
	err = gone(err)
	for _, page := range listed {
		for _, instance := range page.Value {
			err = errors.Join(err, gone(begun(instances.BeginDelete(ctx, name, name, *instance.Name, nil)).wait(ctx, c)))
		}
	}
	return err
}

// The modules' deployments are kept by the subscription, and name the group in a parameter.
func (c client) deleteDeployments(ctx context.Context, group string) error {
	listed, err := pages(ctx, c.deployments.NewListAtSubscriptionScopePager(nil))
	for _, page := range listed {
		for _, deployment := range page.Value {
			parameters, _ := valueOf(deployment.Properties).Parameters.(map[string]any)
			if parameter, _ := parameters["group"].(map[string]any); parameter["value"] == group {
				err = errors.Join(err, gone(begun(c.deployments.BeginDeleteAtSubscriptionScope(ctx, *deployment.Name, nil)).wait(ctx, c)))
			}
		}
	}
	return err
}
