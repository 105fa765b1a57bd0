package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The tags that mark a resource group as this test's to delete.
const (
	OwnerTag   = "created-by"
	Owner      = "terraform-azurerm-kubernetes-cluster-extension-live-test"
	ExpiresTag = "expires-at"
	RunTag     = "workflow-run"
)

type resource struct {
	ID, Name, Location, ManagedBy string
	Tags                          map[string]string
}

// Sweep cleans up after the runs that have expired or were part of this workflow
// run, which a kill left behind. It returns the names of their resource groups.
func Sweep(ctx context.Context, target Target, now time.Time) (swept []string, err error) {
	c, err := newClient(target)
	if err != nil {
		return nil, err
	}
	groups, err := list[resource](ctx, c, c.subscription+"/resourcegroups"+resourcesAPI)
	for _, group := range groups {
		if !isLeftOver(group, now, target.RunID) {
			continue
		}
		if failure := c.cleanUp(ctx, group.Name, group.Location); failure != nil {
			err = errors.Join(err, failure)
		} else {
			swept = append(swept, group.Name)
		}
	}
	return swept, err
}

// A group that another resource manages, such as a cluster's node group, goes with its owner.
func isLeftOver(group resource, now time.Time, runID string) bool {
	expires, err := time.Parse(time.RFC3339, group.Tags[ExpiresTag])
	over := (err == nil && expires.Before(now)) || (runID != "" && group.Tags[RunTag] == runID)
	return over && group.Tags[OwnerTag] == Owner && group.ManagedBy == ""
}

// cleanUp deletes a run's resource group, with what would block that and what would outlive it.
// It goes on after a failure, since the cluster costs money.
func (c client) cleanUp(ctx context.Context, name, location string) error {
	var failures []error
	attempt := func(method, path string) { failures = append(failures, gone(c.do(ctx, method, path, ""))) }

	instances, err := list[resource](ctx, c, c.group(name)+"/providers/"+backupVaults+name+"/backupInstances"+backupAPI)
	failures = append(failures, gone(err))
	for _, instance := range instances {
		attempt(http.MethodDelete, instance.ID+backupAPI)
	}
	attempt(http.MethodDelete, c.group(name)+resourcesAPI)
	attempt(http.MethodPost, c.subscription+"/providers/Microsoft.KeyVault/locations/"+strings.ReplaceAll(location, " ", "")+"/deletedVaults/"+name+"/purge"+vaultAPI)

	// The modules' deployments are kept by the subscription, and name the group in a parameter.
	deployments, err := list[struct {
		ID         string
		Properties struct {
			Parameters struct {
				Group struct{ Value json.RawMessage }
			}
		}
	}](ctx, c, c.subscription+"/providers/Microsoft.Resources/deployments"+resourcesAPI)
	failures = append(failures, err)
	for _, deployment := range deployments {
		if string(deployment.Properties.Parameters.Group.Value) == strconv.Quote(name) {
			attempt(http.MethodDelete, deployment.ID+resourcesAPI)
		}
	}
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("cleaning up %s: %w", name, err)
	}
	return nil
}
