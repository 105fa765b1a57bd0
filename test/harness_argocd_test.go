package test

import (
	"fmt"
	"strings"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

const clusterAdmin = "Azure Kubernetes Service RBAC Cluster Admin"

var targetCA = encoded("-----BEGIN CERTIFICATE-----\na")

func target(name, fields string) string {
	return fmt.Sprintf("%s = { url = \"https://%[1]s.example.com:443\", ca_certificate_base64 = sensitive(%q), %s }\n", name, targetCA, fields)
}

func deployingTo(targets ...string) args {
	return ready("argocd", "aks", args{"workload_identity": identityWith(""), "target_clusters": "{\n" + strings.Join(targets, "") + "}"})
}

func argoOn(cluster string) string { return fakearm.ExtensionID(fakearm.ClusterID(cluster), "argocd") }
