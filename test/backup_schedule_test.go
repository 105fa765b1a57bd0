package test

import (
	"encoding/json"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestThePolicyChangesInOneEditInEveryDirectionAndNothingIsDeleted(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const first, later = `^aks-\w{8}$`, `-\w{8}-\d{14}$`
	type step struct {
		edit         args
		shown, uses  string
		policiesMade int
	}
	for name, c := range map[string]struct {
		guard args
		steps []step
	}{
		"guarded": {nil, []step{
			{nil, "", first, 1},
			{keptFor("30"), `"schedule.retention_days" = 7 -> 30`, later, 1},
			{keptFor("60"), `"schedule.retention_days" = 30 -> 60`, later, 1},
			{keptFor("30"), `"schedule.retention_days" = 60 -> 30`, later, 1},
			{existingPolicy("shared"), `to shared"`, "^shared$", 0},
			{nil, `"policy" = "shared to aks-`, first, 0},
		}},
		"unguarded": {guardOff, []step{
			{existingPolicy("shared"), "", "^shared$", 0},
			{args{"names": `{ policy = "mine" }`}, `"shared to mine"`, "^mine$", 1},
			{args{"names": `{ policy = "other" }`}, `"mine to other-`, "^other" + later, 1},
			{existingPolicy("mine"), `to mine"`, "^mine$", 0},
		}},
	} {
		parallel(t, name, func(t *testing.T) {
			s := newStack(t, policiesCannotChange)
			for _, step := range c.steps {
				s.call(calls{"backup": backupOf("aks", noSharedRoles.with(c.guard).with(step.edit))})
				assert.Contains(t, s.run("plan", "-out=saved.tfplan"), step.shown)
				s.applyPlan()
				writes := s.azure.TakeWrites()
				assert.Empty(t, deletes(writes))
				assert.Len(t, matching(writes, "/backupPolicies/"), step.policiesMade)
				assert.Regexp(t, step.uses, s.policyInUse("backup"))
				s.plansNothing()
			}
		})
	}
}

func TestADeniedOrFailedScheduleIsRetriedOrReverted(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	call := backupOf("aks", noSharedRoles)
	s := installed(t, policiesCannotChange, call)
	first := s.policyInUse("flux")
	edit := func(change args, fault fakearm.Fault) {
		s.call(calls{"flux": call.with(change)})
		s.azure.Inject(fault)
		s.fails("apply", "-auto-approve")
		assert.Empty(t, deletes(s.azure.TakeWrites()))
	}

	edit(keptFor("30"), forbids(http.MethodPost, "/deployments/"))
	s.call(calls{"flux": call})
	s.apply()
	assert.Empty(t, s.readsNoDeploymentOrGroup(), "the revert needs no rights")

	edit(keptFor("30"), forbids(http.MethodPut, "/backupInstances/"))
	edit(keptFor("30"), fakearm.Fault{Method: http.MethodPut, Path: "/backupInstances/", Failure: "injected fault"})
	s.apply()
	assert.Empty(t, matching(s.azure.TakeWrites(), "/backupPolicies/"), "the instance had taken the policy")
	assert.Equal(t, "ProtectionConfigured", output[backupOutputs](s, "flux").State)

	s.call(calls{"flux": call.with(keptFor("60")).with(adopting)})
	s.refuses("adopting is on", `schedule.retention_days: Azure has "P7D", the call has "P60D"`)
	s.call(calls{"flux": call})
	s.apply()
	assert.Equal(t, first, s.policyInUse("flux"))
	s.plansNothing()
}

var emptyMember = regexp.MustCompile(`"\w+":(null|\[\]),|,"\w+":(null|\[\])`)

func TestTheVaultTiersPolicyIsMadeBeforeTheInstanceMoves(t *testing.T) {
	runsInTheStandIn(t, turnsOnTheVaultTier)
}

func turnsOnTheVaultTier(s *stack) {
	s.call(calls{"backup": backupOf("aks", noSharedRoles.with(args{
		"contents": "{ included_namespaces = [" + afterApply("web") + "] }",
		"schedule": `{
			time_zone = "UTC", vault_retention_days = 90
			retention_rules = [{ name = "Monthly", priority = 10, duration = "P6M", absolute_criteria = "FirstOfMonth" }, { name = "Weekly", priority = 20, duration = "P4W", days_of_week = ["Monday"] }]
		}`,
	}))})
	s.apply()
	policies := matching(s.azure.TakeWrites(), "/backupPolicies/")
	require.Len(s.t, policies, 2)
	assert.Equal(s.t, path.Base(policies[1].Path), s.policyInUse("backup"))

	type policy struct{ PolicyRules []json.RawMessage }
	var rules [2][]string
	for i, request := range policies {
		for _, rule := range body[properties[policy]](s.t, request).Properties.PolicyRules {
			rules[i] = append(rules[i], emptyMember.ReplaceAllString(canonical(s.t, rule), ""))
		}
	}
	const tagged = `,{"criteria":[{"absoluteCriteria":["FirstOfDay"],"objectType":"ScheduleBasedBackupCriteria"}],"isDefault":false,"tagInfo":{"id":"Daily_","tagName":"Daily"},"taggingPriority":25}`
	const copied = `,"targetDataStoreCopySettings":[{"copyAfter":{"objectType":"ImmediateCopyOption"},"dataStore":{"dataStoreType":"VaultStore","objectType":"DataStoreInfoBase"}}]},` +
		`{"deleteAfter":{"duration":"P90D","objectType":"AbsoluteDeleteOption"},"sourceDataStore":{"dataStoreType":"VaultStore","objectType":"DataStoreInfoBase"}`
	const daily = `{"isDefault":false,"lifecycles":[{"deleteAfter":{"duration":"P7D","objectType":"AbsoluteDeleteOption"},` +
		`"sourceDataStore":{"dataStoreType":"OperationalStore","objectType":"DataStoreInfoBase"}}],"name":"Daily","objectType":"AzureRetentionRule"}`
	later := strings.Join(rules[1], "\n")
	require.Contains(s.t, later, tagged)
	require.Equal(s.t, 3, strings.Count(later, copied), later)
	later = strings.NewReplacer(tagged, "", copied, "").Replace(later)
	assert.ElementsMatch(s.t, append(rules[0], daily), strings.Split(later, "\n"), "apart from the vault tier, a later policy is what azurerm sends")
	s.plansNothing()
}

func TestAnInstanceThatStateFormat6MovedOpensWithNoWrite(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, protectedAtOnce)
	call := backupOf("aks", noSharedRoles)
	s.applyReleased(stateFormats["6"], calls{"backup": call})
	require.NoError(t, s.Command(t.Context(), s.Terraform.Binary, "state", "rm", "module.backup."+policyAddress).Run())
	call = call.with(keptFor("30")).with(args{"names": `{ policy = "longer" }`})
	s.applyReleased(stateFormats["6"], calls{"backup": call})

	s.call(calls{"backup": call.with(guardOff)})
	s.apply()
	assert.Empty(t, summary(s.azure.TakeWrites()))
	assert.Equal(t, "longer", s.policyInUse("backup"))
	s.plansNothing()
}
