package test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func retention(name string, priority int, duration, criteria string) string {
	if !strings.Contains(criteria, "=") {
		criteria = "absolute_criteria = " + quote(criteria)
	}
	return fmt.Sprintf("{ name = %q, priority = %d, duration = %q, %s },", name, priority, duration, criteria)
}

const onMondays = `days_of_week = ["Monday"]`

type armPolicy struct {
	PolicyRules []struct {
		Name       string
		Lifecycles []struct {
			DeleteAfter                 struct{ Duration string }
			TargetDataStoreCopySettings []struct {
				DataStore struct{ DataStoreType string }
			}
		}
		Trigger struct {
			TaggingCriteria []struct{ TaggingPriority int }
		}
	}
}

// String gives each retention rule as "name priority duration", and then "> store duration" if it copies.
func (p armPolicy) String() string {
	var rules []string
	for i, rule := range p.PolicyRules[1:] {
		text := fmt.Sprint(rule.Name, " ", p.PolicyRules[0].Trigger.TaggingCriteria[i].TaggingPriority)
		for _, life := range rule.Lifecycles {
			text += " " + life.DeleteAfter.Duration
			for _, copied := range life.TargetDataStoreCopySettings {
				text += " > " + copied.DataStore.DataStoreType
			}
		}
		rules = append(rules, text)
	}
	return strings.Join(rules, ", ")
}

func TestEachDaysFirstBackupIsCopiedAndNoLongerRuleIsHidden(t *testing.T) {
	t.Parallel()
	const tier, copied = "vault_retention_days = 90, ", " > VaultStore P90D"
	daily := retention("Daily", 25, "P30D", "FirstOfDay")
	cases := []struct{ fields, rules, policy, says string }{
		{tier, "", "Default 99 P7D, Daily 25 P7D" + copied, ""},
		{tier, daily, "Default 99 P7D, Daily 25 P30D" + copied, ""},
		{tier, retention("Weekly", 50, "P4W", "FirstOfWeek"), "Default 99 P7D, Weekly 50 P4W" + copied + ", Daily 51 P7D" + copied, ""},
		{tier, retention("daily", 98, "P4W", onMondays), "Default 100 P7D, daily 98 P4W" + copied + ", Vault 99 P7D" + copied, ""},
		{"", retention("Yearly", 10, "P1Y", "FirstOfYear") + daily, "Default 99 P7D, Yearly 10 P1Y, Daily 25 P30D", ""},
		{"", daily + retention("Weekly", 30, "P12W", "FirstOfWeek") + retention("Yearly", 40, "P1Y", "firstofyear"), "", `"Daily" takes every backup that these longer rules would keep, so they never apply: "Weekly", "Yearly".`},
		{"", retention("Monthly", 1, "P6M", "FirstOfMonth") + retention("Yearly", 2, "P1Y", "FirstOfYear"), "", `never apply: "Yearly".`},
		{"", retention("A", 1, "P1D", onMondays) + strings.Replace(retention("B", 2, "P1W", onMondays), `"B"`, `sensitive("`+secretValue+`")`, 1), "", "never apply: retention_rules[1]."},
		{"interval_hours = 24, ", daily + retention("Monday", 30, "P1Y", onMondays), "", `never apply: "Monday".`},
		{"", daily + retention("Monday", 30, "P1Y", onMondays), "", ""},
		{"", daily + retention("Shorter", 30, "P4W", "FirstOfWeek"), "", ""},
		{"", retention("Weekly", 1, "P4W", "FirstOfWeek") + retention("Monthly", 2, "P6M", "FirstOfMonth"), "", ""},
		{"", daily + retention("Yearly", 25, "P1Y", "FirstOfYear"), "", `"Daily" and "Yearly" have one priority`},
		{"", daily + strings.Replace(retention("Yearly", 30, "P1Y", "FirstOfYear"), `"P1Y"`, afterApply("P1Y"), 1), "", ""},
	}
	all := calls{}
	for i, c := range cases {
		all[fmt.Sprint("case", i)] = args{"source": `"../modules/backup/schedule"`, "schedule": "{ " + c.fields + "retention_rules = [" + c.rules + "] }"}
	}
	s := withoutProviders(t)
	s.call(all)
	s.write("main_override.tf", sensitiveOutputs("case7"))
	plan := s.plan()
	for i, c := range cases {
		got := plannedOutput[struct {
			Policy   armPolicy `json:"for_arm"`
			Findings []finding
		}](t, plan, fmt.Sprint("case", i))
		require.NotNil(t, got.Findings, "%+v: findings are known at plan", c)
		if c.policy != "" {
			assert.Equal(t, c.policy, got.Policy.String())
		}
		if c.says == "" {
			assert.Empty(t, got.Findings, "%+v", c)
		} else if assert.Len(t, got.Findings, 1, "%+v", c) {
			assert.Contains(t, got.Findings[0].Message, c.says)
		}
	}
}

func TestOnlyTheVaultTierOfStateFormat7MovesToANewPolicy(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, policiesCannotChange)
	named := func(cluster string) args {
		return backupOf(cluster, noSharedRoles.with(args{"names": `{ policy = "` + cluster + strings.Repeat("x", 70) + `" }`}))
	}
	all := calls{"tier": named("tier").with(args{"schedule": "{ vault_retention_days = 90 }"}), "later": named("later")}
	s.applyReleased(stateFormats["7"], all)
	all["later"] = all["later"].with(keptFor("30"))
	s.applyReleased(stateFormats["7"], all)
	later := s.policyInUse("later")
	require.Greater(t, len(later), 75)

	s.call(all)
	s.apply()
	writes := s.azure.TakeWrites()
	assert.Empty(t, deletes(writes))
	assert.Contains(t, body[properties[armPolicy]](t, only(t, writes, "/backupPolicies/")).Properties.String(), "Daily 25 P7D > VaultStore P90D")
	assert.Len(t, matching(writes, "/backupInstances/"), 1)
	assert.Len(t, s.policyInUse("tier"), 75)
	assert.Equal(t, later, s.policyInUse("later"))
	s.plansNothing()
}

func TestARevertAfterAFailedApplyDeletesNeitherThePolicyNorTheInstance(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := backupOf("aks", noSharedRoles)
	s := installed(t, protectedAtOnce, call)
	shared := call.with(existingPolicy("shared"))
	s.call(calls{"flux": shared})
	s.apply()

	s.call(calls{"flux": call.with(args{"configuration_settings": `{ "credentials.tenantId" = "other" }`})})
	s.azure.Inject(forbids(http.MethodPatch, "/extensions/"))
	s.fails("apply", "-auto-approve")
	assert.Empty(t, deletes(s.azure.TakeWrites()))

	s.call(calls{"flux": shared.with(args{"backups_enabled": "false"})})
	s.refuses("would delete the backup instance and policy")
	s.call(calls{"flux": shared})
	s.apply()
	assert.Empty(t, deletes(s.azure.TakeWrites()))
	s.plansNothing()
}

func (s *stack) backupInputs(heading string) args {
	s.t.Helper()
	return sourceOf(parseText(s.t, heading, s.backupRecipe(heading)), s.backupRecipe(heading))
}

func TestAPolicyOfOnesOwnComesAndGoesInOneEditEach(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := backupOf("aks", noSharedRoles)
	s := installed(t, protectedAtOnce, call)
	first := s.policyInUse("flux")
	s.write("policy.tf", `resource "azurerm_data_protection_backup_policy_kubernetes_cluster" "shared" {
  name                            = "shared"
  resource_group_name             = "rg-example"
  vault_name                      = "bv-example"
  backup_repeating_time_intervals = ["R/2025-01-01T00:00:00+00:00/P1D"]
  default_retention_rule {
    life_cycle {
      data_store_type = "OperationalStore"
      duration        = "P9D"
    }
  }
}`)
	s.call(calls{"flux": call.with(args{"existing_policy": "{ id = azurerm_data_protection_backup_policy_kubernetes_cluster.shared.id }"})})
	s.refuses(`write existing_policy.id as "<the vault's ID>/backupPolicies/${<that resource>.name}"`)
	s.call(calls{"flux": call.with(s.backupInputs("Move to a policy that the same apply creates"))})
	s.apply()
	assertOrder(t, s.azure.TakeWrites(), "/backupPolicies/shared", "/backupInstances/")
	assert.Equal(t, "shared", s.policyInUse("flux"))
	s.plansNothing()

	s.write("policy.tf", "")
	s.call(calls{"flux": call})
	assert.Contains(t, s.fails("apply", "-auto-approve"), "PolicyInUse")
	s.azure.TakeRequests()
	s.write("policy.tf", s.backupRecipe("Leave a policy that you also remove"))
	s.apply()
	assert.Empty(t, deletes(s.azure.TakeWrites()))
	assert.Equal(t, first, s.policyInUse("flux"))
	s.plansNothing()
}

func TestASoftDeletedInstanceHoldsUpItsPolicyUntilThatIsLeftInTheVault(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const heading, blocked = "Turn backups off or destroy", "UserErrorPolicyAssociatedWithSoftDeletedItems"
	call := backupOf("aks", noSharedRoles)
	protected := func(t *testing.T) *stack {
		s := newStack(t, protectedAtOnce)
		require.NoError(t, s.azure.Put(example.VaultID, `{"properties": {"securitySettings": {"softDeleteSettings": {"state": "On"}}}}`))
		s.call(calls{"backup": call})
		s.apply()
		return s
	}
	parallel(t, "destroy", func(t *testing.T) {
		s := protected(t)
		assert.Contains(t, s.fails("destroy", "-auto-approve"), blocked)
		s.followIn(backupPage, heading)
		s.destroy()
		assert.Len(t, s.azure.IDs(), 3, "the vault, the soft-deleted instance and its policy")
	})
	parallel(t, "backups off", func(t *testing.T) {
		s := protected(t)
		off := call.with(args{"backups_enabled": "false"})
		s.call(calls{"backup": off.with(guardOff)})
		assert.Contains(t, s.fails("apply", "-auto-approve"), blocked)
		s.azure.TakeRequests()
		s.write("left.tf", s.backupRecipe(heading))
		s.apply()
		assert.Empty(t, summary(s.azure.TakeWrites()))
		s.call(calls{"backup": off})
		s.plansNothing()
	})
}

func TestAnotherTeamCanGrantEveryRole(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	options := protectedAtOnce
	options.Permits = func(r fakearm.Request) bool { return !strings.Contains(r.Path, "Microsoft.Authorization") }
	s := newStack(t, options)
	call := backupOf("aks", s.backupInputs("Another team grants the roles"))
	s.call(calls{"backup": call})
	s.apply()
	assert.NotNil(t, output[moduleOutputs](s, "backup").PrincipalID)
	assert.Empty(t, matching(s.azure.TakeWrites(), "/backupVaults/"))

	s.call(calls{"backup": call.with(args{"backups_enabled": ""})})
	s.apply()
	assertOrder(t, s.azure.TakeWrites(), "/backupPolicies/", "/backupInstances/")
	s.plansNothing()
}

func TestARunningClusterIsReplacedAndKeepsItsBackups(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	s.call(calls{"backup": backupOf("old", nil)})
	s.apply()
	old := output[backupOutputs](s, "backup")
	s.call(calls{"backup": backupOf("new", nil)})
	s.refuses(`follow "Replace a running cluster"`)

	shared := args{"shared_roles": "{ vault_on_account_enabled = false, vault_on_snapshots_enabled = false }"}
	require.Contains(t, read(t, backupPage), "shared_roles = "+shared["shared_roles"])
	successor := backupOf("new", shared.with(args{"cluster_principal_id": quote(example.IdentityPrincipal), "storage_container_id": quote(example.ContainerID + "-2")}))
	s.write("roles.tf", s.backupRecipe("Add the new cluster"))
	s.call(calls{"backup": backupOf("old", shared), "successor": successor})
	s.apply()
	writes := s.azure.TakeWrites()
	assert.Empty(t, deletes(writes))
	assert.Len(t, grants(t, writes), 3)
	s.plansNothing()

	s.write("retired.tf", s.backupRecipe("Retire the old cluster"))
	s.call(calls{"successor": successor})
	s.apply()
	writes = s.azure.TakeWrites()
	assert.Len(t, deletes(writes), 5, "the extension, its trusted access and three roles")
	assert.Len(t, matching(writes, "/roleAssignments/"), 3)
	assert.Subset(t, s.azure.IDs(), []string{strings.ToLower(old.Instance), strings.ToLower(old.Policy)})
	s.plansNothing()
}
