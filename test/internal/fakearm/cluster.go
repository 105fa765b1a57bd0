package fakearm

import (
	"net/http"
	"strings"
)

// ClusterCA is every cluster's certificate authority, in base64.
const ClusterCA = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCnN0YW5kLWluCg=="

// kubeconfig is that of a cluster with Entra ID, which holds no credential.
const kubeconfig = `{
	"clusters": [{"name": "a", "cluster": {"server": "https://cluster.invalid", "certificate-authority-data": "` + ClusterCA + `"}}],
	"users": [{"name": "a", "user": {"exec": {"command": "kubelogin"}}}]
}`

// runCommand runs nothing. It gives a sync status if an extension on the cluster has been sent an Application.
func (s *Server) runCommand(cluster string) reply {
	for id, extension := range s.extensions {
		if within(id, cluster) && strings.Contains(extension.Properties.Settings["extraObjects[0]"], `"kind": "Application"`) {
			return found(document{"properties": encode(map[string]string{"provisioningState": "Succeeded", "logs": "Synced"})})
		}
	}
	return refuse(http.StatusNotFound, "NotModelled", "the stand-in runs no command")
}
