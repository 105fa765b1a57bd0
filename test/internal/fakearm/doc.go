// Package fakearm is a loopback stand-in for Azure Resource Manager. It shows what the provider sends and plans, not what
// Azure does.
//
// # Behaviours and their evidence
//
// "Recorded" means published HTTP recordings or CLI output, mostly of older API versions. A switch is a field of [Options], and
// tests run both of its sides.
//
//   - Writes are asynchronous, a failed install stays, and a cluster-scoped type allows one instance. Recorded.
//   - An omitted train becomes Stable, and an omitted scope gets the type's namespace. Recorded.
//   - A read lists protected keys with empty values. Recorded, on Arc only. Switch: HidesProtectedKeys.
//   - PATCH replaces the protected map, unless it is empty. Documented; the CLI sends empty maps. Switch: EmptyMapWipes.
//   - PATCH merges the public map. Documented. Switch: DropsOmittedSettings.
//   - Type and train keep their letter case. Recorded, thinly. Switch: AnswersInLowerCase.
//   - A pinned extension reports the train Stable. Unknown. Switch: NoTrainWhenPinned.
//   - The assigned identity has a principal, and no type or tenant. Recorded. Switch: NoAssignedIdentity.
//   - Parallel installs on one cluster succeed. Conflicts were reported in 2022. Switch: OneInstallPerCluster.
//   - A PATCH that fails in Helm keeps its values, and leaves the extension Failed. Unknown. Switch: DropsFailedPatch.
//   - A null map changes nothing. Unknown.
//   - A PUT over an extension changes its release. Documented. Switch: PutKeepsCurrentVersion.
//   - That PUT keeps omitted keys, an omitted scope and the principal. Unknown. Switch: PutDropsOmitted, ResetsOmittedScope,
//     PutChangesPrincipal.
//   - After that PUT fails, version is the new one and currentVersion the old one. Unknown. Switch: FailedUpgrade, with
//     three answers.
//   - A Non-Compliant configuration, here one whose host ends in .invalid, succeeds unless it asks to wait. Recorded; the
//     wait is documented. Switch: IgnoresWait.
//   - A configuration reads back as it was sent, and can change its kind of source. The provider's tests, but not to OCI.
//     Switch: FillsInDefaults.
//   - A new backup instance reads ConfiguringProtection at first. Recorded. Switch: ProtectionStates.
//   - A PUT over a backup instance changes its contents or its policy, and keeps it protected. Recorded; the policy is
//     documented.
//   - That PUT resumes an instance that was stopped. Unknown, so the worse case.
//   - After a PUT that failed, an instance does not read Failed. Unknown. Switch: FailsInstances.
//   - An instance reads back with null and empty fields. Recorded.
//   - A policy can be PUT twice, and an instance takes one with the vault tier. Unknown. The module never PUTs a policy
//     twice.. Switch: KeepsPolicies.
//   - A soft-deleted instance cannot be created again. Documented, but not for AKS.
//   - A policy cannot be deleted while an instance uses it, even a soft-deleted one. Reported; soft delete is documented,
//     but not for AKS.
//   - A PUT resets autoUpgradeMode, and Resource Graph has the running version. Unknown.
//   - A run command needs a clusterToken, and the caller a role on the cluster. Reported; the role is likely.
//   - A value reaches Helm through --set, with its commas escaped. One report. The tests also escape backslashes.
//   - Deleting a deployment answers 202, and is polled under the subscription. Recorded.
//   - A deployment evaluates no parameter, fills in Key Vault references, and keeps no secure parameter. Documented.
//
// It evaluates no Resource Graph query. Other resources are echoed as they were PUT, so nothing checks that a role or a setting
// would work.
package fakearm
