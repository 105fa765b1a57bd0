package fakearm

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// ClusterCA is every cluster's certificate authority, in base64.
const ClusterCA = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCnN0YW5kLWluCg=="

// kubeconfig is that of a cluster with Entra ID, which holds no credential.
const kubeconfig = `{
	"clusters": [{"name": "a", "cluster": {"server": "https://cluster.invalid", "certificate-authority-data": "` + ClusterCA + `"}}],
	"users": [{"name": "a", "user": {"exec": {"command": "kubelogin"}}}]
}`

// ClusterScope is the scope of a token for the API server of any cluster with Entra ID.
const ClusterScope = "6dae42f8-4368-4678-94ff-3960e28e3630/.default"

// completeCluster adds the addresses and the network that AKS chooses.
func completeCluster(id string, properties document) {
	name := strings.ToLower(path.Base(id))
	properties["fqdn"] = encode(name + ".example.com")
	if len(properties.child("networkProfile")) == 0 {
		properties["networkProfile"] = encode(map[string]string{"networkPlugin": "azure", "loadBalancerSku": "standard", "outboundType": "loadBalancer"})
	}
	if decode[bool](properties.child("oidcIssuerProfile")["enabled"]) {
		properties.set("oidcIssuerProfile", "issuerURL", "https://issuer.example.com/"+name+"/")
	}
}

// runCommand treats every cluster as one with Entra ID and Azure RBAC. It runs nothing itself.
func (s *Server) runCommand(cluster string, call Request) reply {
	sent := decode[struct{ Command, ClusterToken string }](call.Body)
	hasRole := slices.ContainsFunc(children(s.resources, cluster+strings.TrimSuffix(roleAssignmentsPath, "/")), func(assignment document) bool {
		return decode[string](assignment.child("properties")["principalId"]) == guid(ClientID)
	})
	logs := "Error from server (Forbidden)"
	switch {
	case !slices.Contains(scopesOf(sent.ClusterToken), ClusterScope):
		return refuse(http.StatusBadRequest, "MissingAADClusterToken", "the command has no clusterToken for the cluster")
	case s.options.Kubectl == nil:
		return refuse(http.StatusNotFound, "NotModelled", "the stand-in runs no command")
	case hasRole:
		installed := map[string]Properties{}
		for id, extension := range s.extensions {
			if within(id, cluster) {
				installed[path.Base(id)] = extension.Properties
			}
		}
		logs = s.options.Kubectl(sent.Command, installed)
	}
	return found(document{"properties": encode(map[string]string{"provisioningState": "Succeeded", "logs": logs})})
}
