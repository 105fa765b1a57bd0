# What the modules have ARM read or write by a deployment.
extension: { type: Microsoft.KubernetesConfiguration/extensions, api_version: "2024-11-01" }
flux_configuration: { type: Microsoft.KubernetesConfiguration/fluxConfigurations, api_version: "2025-04-01" }
backup_instance: { type: Microsoft.DataProtection/backupVaults/backupInstances, api_version: "2025-07-01" }
