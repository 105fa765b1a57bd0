package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/hashicorp/go-version"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// listVersions finds the newest version of Flux, and the one before it.
func (r *run) listVersions(ctx context.Context) error {
	var versions []*version.Version
	link := r.arm.raw.Endpoint() + r.clusterID() +
		"/providers/Microsoft.KubernetesConfiguration/extensionTypes/microsoft.flux/versions?api-version=2024-11-01-preview&releaseTrain=stable"
	for link != "" {
		var page struct {
			NextLink string
			Value    []struct {
				Properties struct{ Version *version.Version }
			}
		}
		response, err := runtime.FetcherForNextLink(ctx, r.arm.raw.Pipeline(), link, nil, nil) //nolint:bodyclose // the SDK's pipeline has read and closed it
		if err == nil {
			err = runtime.UnmarshalAsJSON(response, &page)
		}
		if err != nil {
			return fmt.Errorf("is the feature ExtensionTypes registered, as in docs/live-tests.md? %w", err)
		}
		for _, entry := range page.Value {
			versions = append(versions, entry.Properties.Version)
		}
		link = page.NextLink
	}
	if len(versions) < 2 {
		return errors.New("ARM lists fewer than two versions of Flux")
	}
	slices.SortFunc(versions, func(a, b *version.Version) int { return b.Compare(a) })
	r.previous, r.newest = versions[1].Original(), versions[0].Original()
	return nil
}

// upgrade moves to the newest version, back, and then to the Stable train. The example gives no location.
func (r *run) upgrade(ctx context.Context) error {
	if err := r.moveTo(ctx, r.newest); err != nil {
		return err
	}
	failure := r.moveTo(ctx, r.previous)
	if r.verify(rollsBack, failure); failure != nil {
		r.Resend = "after the rollback"
	}
	if err := r.moveTo(ctx, ""); err != nil {
		return err
	}
	return r.plansNothing(ctx, r.complete)
}

// moveTo edits only the pin.
func (r *run) moveTo(ctx context.Context, pin string) error {
	r.Version = pin
	after, err := r.apply(ctx, 1)
	switch {
	case err != nil:
		return err
	case valueOf(after.CurrentVersion) != cmp.Or(pin, r.newest):
		return fmt.Errorf("ARM runs %q, expected %q", valueOf(after.CurrentVersion), cmp.Or(pin, r.newest))
	case valueOf(after.Version) != pin:
		return fmt.Errorf("ARM has the pin %q, expected %q", valueOf(after.Version), pin)
	case valueOf(valueOf(after.AksAssignedIdentity).PrincipalID) != r.principal:
		return errors.New("the principal changed, so the upgrade was not in place")
	}
	return nil
}

// repair fails an upgrade with a version that does not exist, and reverts it. Unless the versions show the failure, that takes a resend.
func (r *run) repair(ctx context.Context) error {
	if r.moveTo(ctx, fakearm.MissingVersion) == nil {
		return errors.New("a version that does not exist was installed")
	}
	broken, err := r.read(ctx, "flux")
	if err != nil {
		return err
	}
	held := valueOf(broken.Properties)
	if valueOf(held.ProvisioningState) != "Failed" {
		return r.moveTo(ctx, r.newest) // Azure refused the version outright, so the questions stay open
	}
	age := func(reported *string) string {
		return cmp.Or(map[string]string{fakearm.MissingVersion: "new", r.newest: "old"}[valueOf(reported)], fmt.Sprintf("%q", valueOf(reported)))
	}
	record(r, failedUpgradeReports, "version: "+age(held.Version)+", currentVersion: "+age(held.CurrentVersion))
	if valueOf(held.Version) == valueOf(held.CurrentVersion) {
		r.Resend = "after the upgrade"
	}
	failure := r.moveTo(ctx, r.newest)
	repaired, err := r.read(ctx, "flux")
	if state := valueOf(valueOf(repaired.Properties).ProvisioningState); state != "Succeeded" {
		failure = errors.Join(failure, fmt.Errorf("the extension is still %s", state))
	}
	r.verify(repairsExtension, failure)
	return err
}

// upgradeOverASecret expects a pin to be refused while Azure holds a secret that the call lacks, and then to go through.
func (r *run) upgradeOverASecret(ctx context.Context) error {
	r.Resend = "" // a text from today would let the upgrade skip its look
	key := "elsewhere" + r.canary
	if err := r.patch(ctx, changes{AutoUpgradeMinorVersion: new(true), ConfigurationProtectedSettings: settings{key: new("value")}}); err != nil {
		return err
	}
	failure := r.moveTo(ctx, r.newest)
	after, err := r.read(ctx, "flux")
	if err != nil {
		return err
	}
	_, kept := valueOf(after.Properties).ConfigurationProtectedSettings[key]
	if !kept || valueOf(after.Properties.Version) != "" || !strings.Contains(strings.Join(strings.Fields(fmt.Sprint(failure)), " "), "Nothing was sent") {
		r.verify(stopsBeforeWipe, errors.Join(errors.New("the upgrade was not stopped by the module's own message"), failure))
		return nil
	}
	r.verify(stopsBeforeWipe, nil)
	r.Protected[key] = "value" + r.canary
	return r.moveTo(ctx, r.newest)
}
