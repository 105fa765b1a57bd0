// Package example gives each example what it expects to find in Azure.
package example

import (
	"encoding/json"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

// Made-up neighbours of the cluster, and made-up secrets. Each secret holds Canary.
const (
	Group            = "/subscriptions/" + fakearm.SubscriptionID + "/resourceGroups/rg-example"
	SnapshotGroupID  = "/subscriptions/" + fakearm.SubscriptionID + "/resourceGroups/rg-snapshots"
	KeyVaultID       = Group + "/providers/Microsoft.KeyVault/vaults/kv-example"
	VaultID          = Group + "/providers/Microsoft.DataProtection/backupVaults/bv-example"
	StorageAccountID = Group + "/providers/Microsoft.Storage/storageAccounts/stexample"
	ContainerID      = StorageAccountID + "/blobServices/default/containers/aks-backup"
	RegistryID       = Group + "/providers/Microsoft.ContainerRegistry/registries/crexample"
	IdentityID       = Group + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-flux"
	Issuer           = "https://issuer.example.com/aks-example/"

	ClusterPrincipal  = "00000000-0000-0000-0000-0000000000c1"
	VaultPrincipal    = "00000000-0000-0000-0000-0000000000b1"
	IdentityPrincipal = "00000000-0000-0000-0000-0000000000f1"
	IdentityClient    = "00000000-0000-0000-0000-0000000000f2"
	SSOClient         = "00000000-0000-0000-0000-0000000000a1"
	AdminGroup        = "00000000-0000-0000-0000-0000000000a2"

	Canary      = "c4n4ry"
	Certificate = "-----BEGIN CERTIFICATE-----\n" + Canary + "\n-----END CERTIFICATE-----\n"
	PrivateKey  = "-----BEGIN PRIVATE KEY-----\n" + Canary + "\n-----END PRIVATE KEY-----\n"
)

// ClusterID is the cluster that the examples install on.
var ClusterID = fakearm.ClusterID("aks-example")

// Prepare points the workspace of the named example at the stand-in. Variables
// go through the environment, where Terraform ignores those it has no use for.
func Prepare(name string, azure *fakearm.Server, w *workspace.Workspace) error {
	w.AddEnv(azure.Env())
	for variable, value := range map[string]string{
		"action_group_ids":           `["` + Group + `/providers/Microsoft.Insights/actionGroups/ag-example"]`,
		"artifact_url":               "oci://registry.example.com/platform",
		"cluster_id":                 ClusterID,
		"cluster_principal_id":       ClusterPrincipal,
		"git_token":                  Canary,
		"key_vault_id":               KeyVaultID,
		"location":                   "West Europe",
		"oidc_issuer_url":            Issuer,
		"registry_id":                RegistryID,
		"repository_url":             "https://git.example.com/platform.git",
		"resource_group_name":        "rg-example",
		"role_wait_seconds":          "1",
		"snapshot_resource_group_id": SnapshotGroupID,
		"storage_account_id":         StorageAccountID,
		"storage_container_id":       ContainerID,
		"workspace_id":               Group + "/providers/Microsoft.OperationalInsights/workspaces/log-example",
		"target_cluster_id":          fakearm.ClusterID("aks-east"),
		"tls_hostname":               "ml.example.com",
	} {
		w.Env["TF_VAR_"+variable] = value
	}
	for variable, fields := range map[string]map[string]string{
		"identity":               {"id": IdentityID, "client_id": IdentityClient, "principal_id": IdentityPrincipal, "tenant_id": fakearm.TenantID},
		"production_cluster_ids": {"east": fakearm.ClusterID("aks-east"), "west": fakearm.ClusterID("aks-west")},
		"tls":                    {"certificate_pem": Certificate, "private_key_pem": PrivateKey},
		"vault":                  {"id": VaultID, "location": "westeurope", "principal_id": VaultPrincipal},
	} {
		text, err := json.Marshal(fields)
		if err != nil {
			return err
		}
		w.Env["TF_VAR_"+variable] = string(text)
	}

	switch name {
	case "flux-configurations":
		w.Env["TF_VAR_git_token_version"] = azure.PutSecret(KeyVaultID, "git-token", Canary)
	case "argocd":
		for _, name := range []string{"aks-example", "aks-east"} {
			if err := azure.Put(fakearm.ClusterID(name), `{"location": "westeurope", "properties": {"oidcIssuerProfile": {"enabled": true}}}`); err != nil {
				return err
			}
		}
	case "adopt":
		azure.Install(fakearm.ExtensionID(ClusterID, "dapr"), DaprFromTheCLI())
	case "protected-settings":
		azure.PutSecret(KeyVaultID, "dapr-root-certificate", Certificate)
		azure.PutSecret(KeyVaultID, "dapr-issuer-certificate", Certificate)
		azure.PutSecret(KeyVaultID, "dapr-issuer-key", PrivateKey)
	}
	return nil
}

// DaprFromTheCLI is what "az k8s-extension create" sends for Dapr.
func DaprFromTheCLI() fakearm.Properties {
	return fakearm.Properties{
		Type:        "microsoft.dapr",
		Train:       "stable",
		AutoUpgrade: true,
		Settings:    map[string]string{"global.clusterType": "managedclusters"},
	}
}
