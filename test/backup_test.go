package test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestTheBackupExampleGrantsEveryRoleBeforeItProtectsTheCluster(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "backup", fakearm.Options{})
	applied := s.apply()
	assert.NotContains(t, applied, "Warning:")
	assert.Regexp(t, `time_sleep.roles: Creation complete.*backup_instance_kubernetes_cluster.this\[0\]: Creating`, applied)
	assert.NotRegexp(t, `time_sleep.roles: Creating.*role_assignment\S+ Creation complete`, applied)

	created := s.azure.TakeWrites()
	assertOrder(t, created, "/extensions/", "/roleAssignments/", "/backupInstances/")
	assertOrder(t, created, "/trustedAccessRoleBindings/", "/backupInstances/")

	extension := s.azure.Extension(fakearm.ExtensionID(example.ClusterID, "azure-aks-backup")).Properties
	const location = "configuration.backupStorageLocation."
	assert.Equal(t, map[string]string{
		location + "bucket":                   "aks-backup",
		location + "config.storageAccount":    "stexample",
		location + "config.resourceGroup":     "rg-example",
		location + "config.subscriptionId":    fakearm.SubscriptionID,
		location + "config.storageAccountURI": "https://stexample.blob.core.windows.net/",
		location + "config.useAAD":            "true",
		"credentials.tenantId":                fakearm.TenantID,
	}, extension.Settings)

	role := fakearm.RoleDefinitionID
	assert.ElementsMatch(t, []grant{
		{extension.Identity.PrincipalID, role("Storage Blob Data Contributor"), example.StorageAccountID},
		{example.ClusterPrincipal, role("Contributor"), example.SnapshotGroupID},
		{example.VaultPrincipal, role("Reader"), example.ClusterID},
		{example.VaultPrincipal, role("Storage Blob Data Reader"), example.StorageAccountID},
		{example.VaultPrincipal, role("Reader"), example.SnapshotGroupID},
		{example.VaultPrincipal, role("Disk Snapshot Contributor"), example.SnapshotGroupID},
		{example.VaultPrincipal, role("Data Operator for Managed Disks"), example.SnapshotGroupID},
	}, grants(t, created))
	assert.JSONEq(t, `{"properties": {"roles": ["Microsoft.DataProtection/backupVaults/backup-operator"], "sourceResourceId": `+quote(example.VaultID)+`}}`,
		string(only(t, created, "/trustedAccessRoleBindings/").Body))
	assert.Contains(t, string(only(t, created, "/backupPolicies/").Body), `"R/2025-01-01T00:00:00+00:00/PT4H"`)
	assert.Contains(t, string(only(t, created, "/backupPolicies/").Body), `"duration":"P7D"`)
	assert.Contains(t, string(only(t, created, "/backupInstances/").Body), `"snapshotVolumes":true`)
	s.apply("-refresh-only") // protection_state catches up
	s.plansNothing()

	s.destroy()
	deleted := s.azure.TakeWrites()
	assertOrder(t, deleted, "/backupInstances/", "/roleAssignments/", "/extensions/")
	assertOrder(t, deleted, "/backupInstances/", "/backupPolicies/")
}

func TestClustersShareAVaultAndAStorageAccount(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	s.call(calls{
		"first": backupOf("aks", nil),
		"same_name_own_container": backupOf("aks", args{
			"cluster_id":                 quote(strings.Replace(fakearm.ClusterID("aks"), "rg-example", "rg-other", 1)),
			"storage_container_id":       quote(strings.ToLower(example.ContainerID) + "-2"),
			"snapshot_resource_group_id": quote(strings.ToLower(example.SnapshotGroupID) + "-2"),
			"shared_roles":               "{ vault_on_account_enabled = false, vault_on_container_enabled = true }",
		}),
		"shares_snapshots": backupOf("aks_3", noSharedRoles.with(args{"storage_container_id": quote(example.ContainerID + "-3")})),
	})
	s.run("apply", "-auto-approve", "-parallelism=20") // the provider watches each new role for 20 s
	created := s.azure.TakeWrites()
	assert.Len(t, grants(t, created), 7+7+2)
	assert.Len(t, matching(created, example.VaultID+"/backupInstances/"), 3)
	assert.Contains(t, grants(t, created), grant{example.VaultPrincipal, fakearm.RoleDefinitionID("Storage Blob Data Contributor"), example.ContainerID + "-2"})
	s.plansNothing()
}

func TestBackupRefusesWhatSpansItsInputs(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	elsewhere := strings.Replace(fakearm.ClusterID("aks"), fakearm.SubscriptionID, fakearm.TenantID, 1)
	s.call(calls{
		"elsewhere":   backupOf("aks", args{"cluster_id": quote(elsewhere)}),
		"no_group":    backupOf("aks", args{"snapshot_resource_group_id": ""}),
		"selector":    backupOf("aks", args{"contents": `{ label_selectors = ["a=b", "app=*", "app:web"] }`}),
		"other_vault": backupOf("aks", args{"existing_policy": `{ id = "` + example.VaultID + `-2/backupPolicies/daily" }`}),
	})
	s.refuses("must be in the provider's subscription", "Backups need snapshot_resource_group_id", "existing_policy is in another vault",
		"[unusable_value] contents.label_selectors[1] names a label that no object can have")
}

func TestBackupSendsItsScheduleOrUsesASharedPolicy(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	shared := example.VaultID + "/backupPolicies/Shared"
	s.call(calls{
		"weekly": backupOf("weekly", noSharedRoles.with(args{"schedule": `{
			interval_hours = 168, time_zone = "W. Europe Standard Time"
			retention_rules = [{ name = "Monthly", priority = 10, duration = "P6M", absolute_criteria = "FirstOfMonth" }]
		}`})),
		"odd":    backupOf("odd", noSharedRoles.with(args{"schedule": `{ interval_hours = 48 }`})),
		"shared": backupOf("shared", noSharedRoles.with(args{"existing_policy": `{ id = ` + quote(strings.ToLower(example.VaultID)+"/backuppolicies/Shared") + ` }`, "schedule": `{ interval_hours = 5 }`})),
	})
	plan := s.plan()
	assert.Equal(t, 1, strings.Count(plan.text, "[unlisted_interval]"))
	assert.Equal(t, []string{"unlisted_interval"}, rulesOf(plannedOutput[moduleOutputs](t, plan, "odd").Findings))
	s.applyPlan()

	created := s.azure.TakeWrites()
	assert.Len(t, matching(created, "/backupPolicies/"), 2)
	for _, part := range []string{`00+00:00/P1W"`, `"timeZone":"W. Europe Standard Time"`, `"duration":"P6M"`, `"absoluteCriteria":["FirstOfMonth"]`} {
		assert.Contains(t, string(only(t, created, "/backupPolicies/weekly").Body), part)
	}
	assert.Contains(t, string(only(t, created, "/backupPolicies/odd").Body), `00+00:00/P2D"`)
	assert.Contains(t, string(only(t, created, "/backupInstances/shared").Body), quote(shared))
	assert.Contains(t, s.run("plan"), "No changes.")
}

func TestAnInstanceThatIsBeingConfiguredIsNotReported(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{ProtectionStates: []string{"ConfiguringProtection", "ProtectionConfigured", "UpdatingProtection", "ConfiguringProtectionFailed", "ProtectionStopped"}})
	s.call(calls{"backup": backupOf("aks", noSharedRoles.with(args{"checks": `{ level = "strict" }`}))})
	for _, state := range []string{"ConfiguringProtection", "ProtectionConfigured", "UpdatingProtection"} {
		assert.Contains(t, s.apply(), `"protection_state" = "`+state+`"`)
	}
	s.refuses("[not_protected] The backup instance is in the state ConfiguringProtectionFailed")
	s.refuses("[not_protected] The backup instance is in the state ProtectionStopped")
}

func TestAnInstanceThatIsNotProtectedFailsOnlyTheApplyThatWroteIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{ProtectionStates: []string{"ProtectionError"}})
	const broken = "[not_protected] The backup instance is in the state ProtectionError"
	s.call(calls{"backup": backupOf("aks", noSharedRoles)})
	s.write("main.tf", strings.Split(s.read("main.tf"), "output")[0]) // nothing uses the module's outputs
	assert.Contains(t, s.fails("apply", "-auto-approve"), broken)
	assert.Regexp(t, "Warning:.*"+regexp.QuoteMeta(broken), s.apply())

	s.call(calls{"backup": backupOf("aks", noSharedRoles.with(strict))})
	s.refuses(broken)
	s.call(calls{"backup": backupOf("aks", strict.with(args{"shared_roles": "{ vault_on_snapshots_enabled = false, cluster_on_snapshots_enabled = false }"}))})
	assert.Contains(t, s.fails("apply", "-auto-approve"), broken, "only a later refresh can show that it helped")
	assert.Len(t, grants(t, s.azure.TakeWrites()), 1)
}

func TestAChangeOfTheClusterLeavesBackupsSettingsKnown(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	target := backupOf("aks", noSharedRoles.with(onThePool).with(args{"backups_enabled": "false"}))
	named := target.with(args{"cluster_id": quote(fakearm.ClusterID("named")), "vault": strings.Replace(target["vault"], " }", `, tenant_id = "`+fakearm.ClientID+`" }`, 1)})
	s.call(calls{"backup": target, "named": named})
	s.growPool(1)
	assert.Contains(t, s.apply(), `"credentials.tenantId" = "`+fakearm.ClientID)
	s.growPool(2)
	assert.Equal(t, map[string]string{"backup": "no-op", "named": "no-op"}, s.plan().actions())
}

func TestASharedRoleMovesOutOfItsCallAndOutlivesIt(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := backupOf("aks", args{"backups_enabled": "false", "snapshot_resource_group_id": ""})
	s := newStack(t, protectedAtOnce)
	s.call(calls{"backup": call})
	s.apply()
	s.azure.TakeRequests()

	s.write("shared.tf", s.backupRecipe("Share a role"))
	s.call(calls{"backup": call.with(args{"shared_roles": "{ vault_on_account_enabled = false }"})})
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
	s.call(calls{})
	assert.NotContains(t, s.plan().destroys(), "azurerm_role_assignment.vault_on_account")
}

func TestARestoreTargetHasRolesAndAccessButNoInstance(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newExample(t, "restore-target", fakearm.Options{})
	s.azure.Inject(fakearm.Fault{Method: http.MethodPut, Path: "/trustedAccessRoleBindings/", Status: http.StatusForbidden})
	assert.NotContains(t, s.fails("apply", "-auto-approve"), "time_sleep.roles: Creating", "the wait starts after the binding")
	s.apply()

	created := s.azure.TakeWrites()
	role := fakearm.RoleDefinitionID
	assert.ElementsMatch(t, []grant{
		{s.azure.Extension(output[string](s, "extension_id")).Properties.Identity.PrincipalID, role("Storage Blob Data Contributor"), example.StorageAccountID},
		{example.ClusterPrincipal, role("Contributor"), example.SnapshotGroupID},
		{example.VaultPrincipal, role("Reader"), example.ClusterID},
	}, grants(t, created))
	assert.Empty(t, matching(created, "/backupVaults/"))
}
