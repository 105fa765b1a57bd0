package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func onCluster(key string) string { return "module.flux." + extensionAddress + `["` + key + `"]` }

func at(cluster string) string { return "cluster_id = " + quote(fakearm.ClusterID(cluster)) }

// multiCluster is a call to modules/multi-cluster. Each cluster is named by its key, and has the given fields besides.
func multiCluster(clusters map[string]string, more args) args {
	var entries strings.Builder
	for _, key := range slices.Sorted(maps.Keys(clusters)) {
		id := "cluster_id = " + quote(fakearm.ClusterID(key)) + ", "
		if strings.Contains(clusters[key], "cluster_id") {
			id = ""
		}
		fmt.Fprintf(&entries, "%s = { %s%s }\n", key, id, clusters[key])
	}
	return args{"source": `"../` + multiClusterModule + `"`, "name": `"flux"`, "extension_type": `"microsoft.flux"`, "clusters": "{\n" + entries.String() + "}"}.with(more)
}

type multiClusterOutputs struct {
	Extensions map[string]map[string]string `json:"extensions"`
	ByVersion  map[string][]string          `json:"cluster_keys_by_current_version"`
	Findings   []finding                    `json:"findings"`
}

func fluxOn(cluster string) string { return fakearm.ExtensionID(fakearm.ClusterID(cluster), "flux") }
