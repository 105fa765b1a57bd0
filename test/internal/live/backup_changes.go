package live

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dataprotection/armdataprotection/v3"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// changeNamespaces edits only the contents, and compares the instance in ARM before and after.
func (r *run) changeNamespaces(ctx context.Context, w *workspace.Workspace, name string) error {
	before, err := r.instance(ctx, name)
	if err := errors.Join(err, w.Write("contents_override.tf", `module "backup" { contents = { included_namespaces = ["default"] } }`)); err != nil {
		return err
	}
	plan, err := r.plan(ctx, w)
	if err != nil {
		return err
	}
	for _, change := range plan.ResourceChanges {
		if change.Type != "terraform_data" && (change.Change.Actions.Delete() || change.Change.Actions.Replace()) {
			return fmt.Errorf("the plan would delete %s", change.Address)
		}
	}
	if err := r.terraform(ctx, w, "apply", "live.tfplan"); err != nil {
		return err
	}
	after, err := r.protectedInstance(ctx, name)
	if err != nil {
		return err
	}

	was, is := valueOf(valueOf(before.PolicyInfo).PolicyParameters), valueOf(valueOf(after.PolicyInfo).PolicyParameters)
	var namespaces []*string
	for _, parameters := range is.BackupDatasourceParametersList {
		if contents, ok := parameters.(*armdataprotection.KubernetesClusterBackupDatasourceParameters); ok {
			namespaces = contents.IncludedNamespaces
		}
	}
	switch {
	case len(namespaces) != 1 || *namespaces[0] != "default":
		return errors.New("ARM does not hold the new namespaces")
	case !reflect.DeepEqual(was.DataStoreParametersList, is.DataStoreParametersList), !reflect.DeepEqual(before.IdentityDetails, after.IdentityDetails),
		valueOf(before.PolicyInfo.PolicyID) != valueOf(after.PolicyInfo.PolicyID), valueOf(before.FriendlyName) != valueOf(after.FriendlyName):
		return errors.New("the snapshot group, the identity, the policy or the friendly name changed too")
	}
	if err := r.terraform(ctx, w, "apply", "-auto-approve", "-refresh-only"); err != nil {
		return err
	}
	return r.plansNothing(ctx, w)
}

// probeSoftDelete deletes the instance with soft delete on, and tries to create it again. Either way it exists afterwards.
func (r *run) probeSoftDelete(ctx context.Context, name string) error {
	held, readErr := r.instance(ctx, name)
	_, vaultErr := r.arm.putVault(ctx, r.Name, r.Location, armdataprotection.SoftDeleteStateOn)
	if err := errors.Join(readErr, vaultErr); err != nil {
		return err
	}
	instances := r.arm.backup.NewBackupInstancesClient()
	if err := begun(instances.BeginDelete(ctx, r.Name, r.Name, name, nil)).wait(ctx, r.arm); err != nil {
		return err
	}
	held.CurrentProtectionState, held.ProtectionStatus, held.ProvisioningState = nil, nil, nil
	err := begun(instances.BeginCreateOrUpdate(ctx, r.Name, r.Name, name, armdataprotection.BackupInstanceResource{Properties: &held}, nil)).wait(ctx, r.arm)
	record(r, createsAfterSoftDelete, err == nil)
	return errors.Join(answered(err), r.arm.endSoftDelete(ctx, r.Name, r.Location))
}
