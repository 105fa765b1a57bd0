package live

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dataprotection/armdataprotection/v3"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

const clusterAPI, storageAPI = "2024-09-01", "2023-05-01"

type backupVariables struct {
	ClusterID        string            `json:"cluster_id"`
	ClusterPrincipal string            `json:"cluster_principal_id"`
	Vault            map[string]string `json:"vault"`
	Container        string            `json:"storage_container_id"`
	SnapshotGroup    string            `json:"snapshot_resource_group_id"`
	RoleWait         float64           `json:"role_wait_seconds"`
}

// Backup applies examples/backup to a new cluster, waits until that is protected, changes its namespaces and its schedule, and destroys the example.
func (s Setup) Backup(ctx context.Context) (Answers, error) {
	return s.run(ctx, step{"backup", (*run).backUp})
}

func (r *run) backUp(ctx context.Context) error {
	values, err := r.buildVault(ctx)
	if err != nil {
		return err
	}
	w := r.Open("examples/backup")
	if err := prepare(ctx, r, w, values); err != nil {
		return err
	}
	if err := r.terraform(ctx, w, "apply", "-auto-approve"); err != nil {
		return err
	}
	instance, err := r.awaitProtection(ctx, w)
	if err != nil {
		return err
	}
	r.verify(contentsInPlace, r.changeNamespaces(ctx, w, instance))
	r.verify(scheduleInPlace, r.changeSchedule(ctx, w, instance, "retention_days = 8", `"P8D"`))
	r.verify(takesVaultTier, r.changeSchedule(ctx, w, instance, "vault_retention_days = 90", `"VaultStore"`))
	if err := r.probeSoftDelete(ctx, instance); err != nil {
		return err
	}
	if err := r.terraform(ctx, w, "destroy", "-auto-approve"); err != nil {
		return err
	}
	_, err = r.instance(ctx, instance)
	return confirmGone("backup instance", err)
}

// buildVault makes what the example expects to exist. Soft delete is off, so that the vault can go at once.
func (r *run) buildVault(ctx context.Context) (backupVariables, error) {
	account := r.inGroup("Microsoft.Storage/storageAccounts/" + strings.ReplaceAll(r.Name, "-", ""))
	container := account + "/blobServices/default/containers/backups"
	resources := r.arm.resources.NewClient()

	cluster, clusterErr := resources.GetByID(ctx, r.clusterID(), clusterAPI, nil)
	vault, vaultErr := r.arm.putVault(ctx, r.Name, r.Location, armdataprotection.SoftDeleteStateOff)
	storage := armresources.GenericResource{Location: &r.Location, Kind: new("StorageV2"), SKU: &armresources.SKU{Name: new("Standard_LRS")}}
	err := errors.Join(clusterErr, vaultErr,
		begun(resources.BeginCreateOrUpdateByID(ctx, account, storageAPI, storage, nil)).wait(ctx, r.arm),
		begun(resources.BeginCreateOrUpdateByID(ctx, container, storageAPI, armresources.GenericResource{}, nil)).wait(ctx, r.arm),
	)
	return backupVariables{
		ClusterID: r.clusterID(), ClusterPrincipal: valueOf(valueOf(cluster.Identity).PrincipalID), Container: container, SnapshotGroup: r.groupID(),
		Vault:    map[string]string{"id": valueOf(vault.ID), "location": r.Location, "principal_id": valueOf(valueOf(vault.Identity).PrincipalID)},
		RoleWait: r.Target.RoleWait.Seconds(),
	}, err
}

func (c client) putVault(ctx context.Context, name, location string, softDelete armdataprotection.SoftDeleteState) (armdataprotection.BackupVaultResource, error) {
	response, err := begun(c.backup.NewBackupVaultsClient().BeginCreateOrUpdate(ctx, name, name, armdataprotection.BackupVaultResource{
		Location: &location,
		Identity: &armdataprotection.DppIdentityDetails{Type: new("SystemAssigned")},
		Properties: &armdataprotection.BackupVault{
			StorageSettings: []*armdataprotection.StorageSetting{{
				DatastoreType: new(armdataprotection.StorageSettingStoreTypesVaultStore), Type: new(armdataprotection.StorageSettingTypesLocallyRedundant),
			}},
			SecuritySettings: &armdataprotection.SecuritySettings{SoftDeleteSettings: &armdataprotection.SoftDeleteSettings{State: &softDelete, RetentionDurationInDays: new(14.0)}},
		},
	}, nil)).result(ctx, c)
	return response.BackupVaultResource, err
}

func (r *run) instance(ctx context.Context, name string) (armdataprotection.BackupInstance, error) {
	response, err := r.arm.backup.NewBackupInstancesClient().Get(ctx, r.Name, r.Name, name, nil)
	return valueOf(response.Properties), err
}

func (r *run) protectedInstance(ctx context.Context, name string) (instance armdataprotection.BackupInstance, err error) {
	err = r.until(ctx, func() (state string, err error) {
		instance, err = r.instance(ctx, name)
		return string(valueOf(instance.CurrentProtectionState)), err
	}, "ProtectionConfigured")
	return instance, err
}

func (r *run) awaitProtection(ctx context.Context, w *workspace.Workspace) (name string, err error) {
	outputs, err := output[map[string]struct{ Value string }](r, w, "")
	if err != nil {
		return "", err
	}
	record(r, stateAtCreate, outputs["protection_state"].Value)

	name = path.Base(outputs["backup_instance_id"].Value)
	instance, err := r.protectedInstance(ctx, name)
	if err != nil {
		return "", err
	}
	if err := r.terraform(ctx, w, "apply", "-auto-approve", "-refresh-only"); err != nil {
		return "", err
	}
	return name, errors.Join(r.plansNothing(ctx, w), r.probeWeeklyPolicy(ctx, path.Base(valueOf(valueOf(instance.PolicyInfo).PolicyID))))
}

// probeWeeklyPolicy copies the example's policy with an interval that Microsoft does not list.
func (r *run) probeWeeklyPolicy(ctx context.Context, name string) error {
	policies := r.arm.backup.NewBackupPoliciesClient()
	held, err := policies.Get(ctx, r.Name, r.Name, name, nil)
	if err != nil {
		return err
	}
	text, err := armdataprotection.BaseBackupPolicyResource{Properties: held.Properties}.MarshalJSON()
	before, after, found := strings.Cut(string(text), "/PT4H")
	if !found {
		return errors.Join(errors.New("the policy in ARM does not run every four hours"), err)
	}
	var weekly armdataprotection.BaseBackupPolicyResource
	if err := weekly.UnmarshalJSON([]byte(before + "/P1W" + after)); err != nil {
		return err
	}
	_, err = policies.CreateOrUpdate(ctx, r.Name, r.Name, "weekly", weekly, nil)
	r.verify(weeklyPolicy, err)
	return nil
}
