package live

import (
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dataprotection/armdataprotection/v3"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// editInPlace applies one more argument of the call, unless that would delete something, and returns the instance once it is protected.
func (r *run) editInPlace(ctx context.Context, w *workspace.Workspace, name, argument, value string) (after armdataprotection.BackupInstance, err error) {
	if err := w.Write(argument+"_override.tf", fmt.Sprintf(`module "backup" { %s = %s }`, argument, value)); err != nil {
		return after, err
	}
	plan, err := r.plan(ctx, w)
	if err != nil {
		return after, err
	}
	for _, change := range plan.ResourceChanges {
		if strings.HasPrefix(change.Type, "azurerm_") && !strings.HasSuffix(change.Type, "_deployment") && (change.Change.Actions.Delete() || change.Change.Actions.Replace()) {
			return after, fmt.Errorf("the plan would delete %s", change.Address)
		}
	}
	if err := r.terraform(ctx, w, "apply", "live.tfplan"); err != nil {
		return after, err
	}
	if after, err = r.protectedInstance(ctx, name); err != nil {
		return after, err
	}
	if err := r.terraform(ctx, w, "apply", "-auto-approve", "-refresh-only"); err != nil {
		return after, err
	}
	return after, r.plansNothing(ctx, w)
}

// changeSchedule expects the instance's policy in ARM to hold some text afterwards.
func (r *run) changeSchedule(ctx context.Context, w *workspace.Workspace, name, fields, holds string) error {
	after, err := r.editInPlace(ctx, w, name, "schedule", "{ "+fields+" }")
	if err != nil {
		return err
	}
	policy, err := r.arm.backup.NewBackupPoliciesClient().Get(ctx, r.Name, r.Name, path.Base(valueOf(valueOf(after.PolicyInfo).PolicyID)), nil)
	if err != nil {
		return err
	}
	if text, err := policy.MarshalJSON(); !strings.Contains(string(text), holds) {
		return errors.Join(fmt.Errorf("the instance's policy in ARM lacks %s", holds), err)
	}
	return nil
}

// changeNamespaces edits only the contents, and compares the instance in ARM before and after.
func (r *run) changeNamespaces(ctx context.Context, w *workspace.Workspace, name string) error {
	before, err := r.instance(ctx, name)
	if err != nil {
		return err
	}
	after, err := r.editInPlace(ctx, w, name, "contents", `{ included_namespaces = ["default"] }`)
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
	return nil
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
