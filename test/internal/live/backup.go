package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

const backupVaults = "Microsoft.DataProtection/backupVaults/"

type backupVariables struct {
	ClusterID        string            `json:"cluster_id"`
	ClusterPrincipal string            `json:"cluster_principal_id"`
	Vault            map[string]string `json:"vault"`
	Container        string            `json:"storage_container_id"`
	SnapshotGroup    string            `json:"snapshot_resource_group_id"`
	RoleWait         float64           `json:"role_wait_seconds"`
}

type identified struct{ Identity struct{ PrincipalID string } }

// Backup applies examples/backup to a new cluster, waits until that is protected, and destroys the example.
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
	if err := r.terraform(ctx, w, "destroy", "-auto-approve"); err != nil {
		return err
	}
	return confirmGone("backup instance", r.arm.do(ctx, http.MethodGet, instance+backupAPI, ""))
}

// buildVault makes what the example expects to exist. Soft delete is off, so that the vault can go at once.
func (r *run) buildVault(ctx context.Context) (backupVariables, error) {
	vaultID := r.inGroup(backupVaults + r.Name)
	account := r.inGroup("Microsoft.Storage/storageAccounts/" + strings.ReplaceAll(r.Name, "-", ""))
	container := account + "/blobServices/default/containers/backups"

	cluster, clusterErr := send[identified](ctx, r.arm, http.MethodGet, r.clusterID()+clusterAPI, "")
	vault, vaultErr := send[identified](ctx, r.arm, http.MethodPut, vaultID+backupAPI, fmt.Sprintf(`{"location": %q, "identity": {"type": "SystemAssigned"}, "properties": {
		"storageSettings": [{"datastoreType": "VaultStore", "type": "LocallyRedundant"}], "securitySettings": {"softDeleteSettings": {"state": "Off"}}
	}}`, r.Location))
	err := errors.Join(clusterErr, vaultErr,
		r.arm.do(ctx, http.MethodPut, account+storageAPI, fmt.Sprintf(`{"location": %q, "kind": "StorageV2", "sku": {"name": "Standard_LRS"}}`, r.Location)),
		r.arm.do(ctx, http.MethodPut, container+storageAPI, "{}"),
	)
	return backupVariables{
		ClusterID: r.clusterID(), ClusterPrincipal: cluster.Identity.PrincipalID, Container: container, SnapshotGroup: r.arm.group(r.Name),
		Vault:    map[string]string{"id": vaultID, "location": r.Location, "principal_id": vault.Identity.PrincipalID},
		RoleWait: r.Target.RoleWait.Seconds(),
	}, err
}

func (r *run) awaitProtection(ctx context.Context, w *workspace.Workspace) (instanceID string, err error) {
	outputs, err := output[map[string]struct{ Value string }](r, w, "")
	if err != nil {
		return "", err
	}
	record(r, stateAtCreate, outputs["protection_state"].Value)

	instanceID = outputs["backup_instance_id"].Value
	var instance struct {
		CurrentProtectionState string
		PolicyInfo             struct{ PolicyID string }
	}
	if err := r.until(ctx, func() (string, error) {
		read, err := send[struct{ Properties json.RawMessage }](ctx, r.arm, http.MethodGet, instanceID+backupAPI, "")
		if err == nil {
			err = json.Unmarshal(read.Properties, &instance)
		}
		return instance.CurrentProtectionState, err
	}, "ProtectionConfigured"); err != nil {
		return "", err
	}
	if err := r.terraform(ctx, w, "apply", "-auto-approve", "-refresh-only"); err != nil {
		return "", err
	}
	return instanceID, errors.Join(r.plansNothing(ctx, w), r.probeWeeklyPolicy(ctx, instance.PolicyInfo.PolicyID))
}

// probeWeeklyPolicy copies the example's policy with an interval that Microsoft does not list.
func (r *run) probeWeeklyPolicy(ctx context.Context, policyID string) error {
	policy, err := send[struct{ Properties json.RawMessage }](ctx, r.arm, http.MethodGet, policyID+backupAPI, "")
	before, after, found := strings.Cut(string(policy.Properties), "/PT4H")
	if !found {
		return errors.Join(errors.New("the policy in ARM does not run every four hours"), err)
	}
	err = r.arm.do(ctx, http.MethodPut, path.Dir(policyID)+"/weekly"+backupAPI, `{"properties": `+before+"/P1W"+after+"}")
	record(r, weeklyPolicy, err == nil)
	return answered(err)
}
