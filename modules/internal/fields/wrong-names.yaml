# What the provider, ARM, the Azure CLI, Flux and other modules call a field, by kind of object.
#
# names:    always an error.
# lenient:  an error unless dropping the field loses nothing, which is a finding. That is so if its value is
#           empty, or in harmless, or what use already is, or if the call gives use as well.
#           New names go here, so that no call that did what it said starts to fail.
# warned:   always a finding, since the call may give the value in the right place too.
# use, fix: the right field, and what to say if "Write <use> instead." is not enough.

configuration:
  - { names: [name], fix: "A configuration is named by its key in the map. Remove the field, and change the key only to rename it." }
  - { names: [git_repository, gitRepository], use: git }
  - { names: [blob_storage, azureBlob], use: blob }
  - { names: [suspend], lenient: [suspended], harmless: [false], use: continuous_reconciliation_enabled, fix: "To suspend it, write continuous_reconciliation_enabled = false." }
  - { names: [branch, tag, semver, commit], fix: "Write git.reference_type and git.reference_value instead." }
  - { names: [sync_interval], lenient: [interval, syncIntervalInSeconds], harmless: [10m], use: sync_interval_in_seconds }
  - { names: [timeout], lenient: [timeoutInSeconds], use: timeout_in_seconds }
  - { names: [local_auth_ref], lenient: [localAuthRef], use: local_auth_reference }
  - { lenient: [oci, oci_repository, ociRepository], fix: "azurerm has no OCI source. Use modules/flux-configuration." }
  - { lenient: [waitForReconciliation, wait_for_reconciliation], harmless: [false], fix: "azurerm cannot wait for a sync. Use modules/flux-configuration." }
  - { lenient: [wait_for_sync], harmless: [0s], fix: "azurerm cannot wait for a sync. Use modules/flux-configuration." }
  - { lenient: [depends_on, dependsOn], fix: "Only the kustomizations of one configuration can wait for each other here. To order configurations, use modules/flux-configuration." }

git:
  - names: [branch, tag, semver, commit, repositoryRef]
    lenient: [ref, repository_ref]
    harmless: [main, { branch: main }]
    use: reference_value
    fix: 'Write reference_type and reference_value instead, as in reference_type = "branch", reference_value = "prod".'
  - { lenient: [reference], use: reference_value }
  - { names: [ssh_known_hosts_base64, sshKnownHosts, known_hosts], use: ssh_known_hosts, fix: "Write ssh_known_hosts instead, as plain text." }
  - { names: [https_user, httpsUser], fix: "Write https_user in credentials, or git.https_user in modules/flux-configuration." }
  - { names: [https_ca_cert, https_ca_cert_base64, httpsCACert], fix: "Write https_ca_cert as plain text in credentials, or git.https_ca_cert in modules/flux-configuration." }
  - { names: [https_key, https_key_base64], fix: "Write https_key as plain text in credentials, or in key_vault_credentials of modules/flux-configuration." }
  - { names: [ssh_private_key, ssh_private_key_base64], fix: "Write ssh_private_key as plain text in credentials, or in key_vault_credentials of modules/flux-configuration." }
  - { lenient: [include], fix: "Azure cannot include another repository. Sync a GitRepository object that does from Git." }
  - { lenient: [recurseSubmodules], harmless: [false], fix: "Azure has no such field. Sync a GitRepository object that has from Git." }
  - &secret { names: [local_auth_reference, localAuthRef], fix: "Write local_auth_reference beside the source, not in it." }
  - &interval { names: [sync_interval_in_seconds, syncIntervalInSeconds], fix: "Write sync_interval_in_seconds beside the source, not in it." }
  - &timeout { names: [timeout_in_seconds, timeoutInSeconds], fix: "Write timeout_in_seconds beside the source, not in it." }

bucket:
  - { names: [insecure], fix: "For plain HTTP, write tls_enabled = false." }
  - { names: [access_key, accessKey], fix: "Write bucket_access_key in credentials." }
  - { names: [secret_key_base64], fix: "Write bucket_secret_key in credentials, as plain text." }
  - *secret
  - *interval
  - *timeout

blob:
  - { names: [managed_identity, managedIdentity], use: managed_identity_client_id }
  - { names: [service_principal], fix: "That is not supported. Put it in a Secret, and name the Secret in local_auth_reference." }
  - { names: [account_key, accountKey], fix: "Write blob_account_key in credentials." }
  - { names: [sas_token, sasToken], fix: "Write blob_sas_token in credentials." }
  - *secret
  - *interval
  - *timeout

oci:
  - { names: [repositoryRef, ref, reference_type, reference_value], fix: "Write tag, semver or digest instead." }
  - { names: [useWorkloadIdentity, use_workload_identity, provider], use: workload_identity_enabled }
  - { names: [serviceAccountName], use: service_account_name }
  - { names: [insecure], use: insecure_enabled }
  - { names: [layerSelector], use: layer_selector }
  - { names: [verify], use: verification }
  - { names: [tlsConfig], fix: "That is not supported, since it holds a private key. Sync an OCIRepository object from Git." }
  - *secret
  - *interval
  - *timeout

layer_selector:
  - { names: [mediaType], use: media_type }

verification:
  - { names: [verificationConfig], fix: "Write keys instead, as plain text." }
  - { names: [matchOidcIdentity, matchOIDCIdentity], use: oidc_identities }

key_vault_credentials:
  - { names: [https_user], fix: "Write git.https_user instead." }

secret:
  - { names: [value], fix: "That is not supported. Store the value in Key Vault, and give its name and version." }

kustomization:
  - { names: [name], fix: "A kustomization is named by its key in the map. Remove the field, and change the key only to rename it." }
  - { names: [prune], use: garbage_collection_enabled }
  - { names: [force], use: recreating_enabled }
  - { names: [wait, disable_health_check], use: wait_enabled }
  - { names: [post_build, postBuild], fix: "Write substitute and substitute_from on the kustomization itself." }
  - { names: [dependsOn], use: depends_on }
  - { lenient: [substituteFrom], use: substitute_from }
  - { names: [sync_interval, syncIntervalInSeconds], lenient: [interval], harmless: [10m], use: sync_interval_in_seconds }
  - { names: [retry_interval, retryIntervalInSeconds], lenient: [retryInterval], harmless: [10m], use: retry_interval_in_seconds }
  - { names: [timeout, timeoutInSeconds], use: timeout_in_seconds }
  - lenient: [targetNamespace, patches, images, components, decryption, healthChecks]
    fix: Azure has no such field. Sync a Kustomization object that has from the source.

controllers:
  - { lenient: [source, source-controller], use: source_enabled }
  - { lenient: [kustomize, kustomize-controller], use: kustomize_enabled }
  - { lenient: [helm, helm-controller], use: helm_enabled }
  - { lenient: [notification, notification-controller], use: notification_enabled }
  - { lenient: [image_automation, image-automation-controller], use: image_automation_enabled }
  - { lenient: [image_reflector, image-reflector-controller], use: image_reflector_enabled }

credentials:
  - { names: [https_ca_cert_base64], lenient: [httpsCACert], use: https_ca_cert, fix: "Write https_ca_cert instead, as plain text." }
  - { lenient: [https_key_base64, httpsKey, password], use: https_key, fix: "Write https_key instead, as plain text." }
  - { lenient: [httpsUser, username], use: https_user }
  - { lenient: [ssh_private_key_base64, sshPrivateKey], use: ssh_private_key, fix: "Write ssh_private_key instead, as plain text." }
  - { warned: [ssh_known_hosts, ssh_known_hosts_base64, sshKnownHosts, known_hosts], fix: "Write git.ssh_known_hosts in the configuration, as plain text." }

schedule:
  - { names: [backup_repeating_time_intervals, repeatingTimeIntervals], fix: "Write start_time and interval_hours instead." }
  - { names: [default_retention_rule], lenient: [default_retention_duration], harmless: [P7D, P1W], use: retention_days, fix: "Write retention_days instead, as a number." }
  - { names: [retention_rule], use: retention_rules }
  - { names: [timeZone], use: time_zone }

retention_rule:
  - { lenient: [data_store_type, dataStoreType], harmless: [OperationalStore], fix: "azurerm has only the operational tier, and cannot copy a backup to the vault. For that, make the policy elsewhere and give it as existing_policy." }

contents:
  - { names: [volume_snapshot_enabled, snapshot_volumes, snapshotVolumes], use: volume_snapshots_enabled }
  - { names: [include_cluster_scope_resources, includeClusterScopeResources], use: cluster_scoped_resources_enabled }
  - { names: [includedNamespaces], use: included_namespaces }
  - { names: [excludedNamespaces], use: excluded_namespaces }
  - { names: [includedResourceTypes], use: included_resource_types }
  - { names: [excludedResourceTypes], use: excluded_resource_types }
  - { names: [labelSelectors], use: label_selectors }
  - { lenient: [includedVolumeTypes, included_volume_types], harmless: [[AzureDisk]], fix: "azurerm backs up Azure Disk volumes only. For Azure Files, make the instance with the Azure CLI and set backups_enabled = false." }
  - { lenient: [backupHookReferences, backup_hook_references], fix: "azurerm has no hooks. Make the instance with the Azure CLI and set backups_enabled = false." }
