package fakearm

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// This file holds all that the generic store lacks for the provider to manage
// an extension's neighbours.

const (
	roleAssignmentsPath = "/providers/microsoft.authorization/roleassignments/"
	roleDefinitionsPath = "/providers/Microsoft.Authorization/roleDefinitions/"
)

// RoleDefinitionID is the ID that the stand-in gives a role's name.
func RoleDefinitionID(role string) string { return roleDefinitionsPath + guid(role) }

func (s *Server) serveSpecial(call Request, query url.Values) (reply, bool) {
	id := strings.ToLower(call.Path)
	if id == "/providers/microsoft.resourcegraph/resources" {
		// The query is not evaluated.
		var rows []map[string]string
		for _, extension := range s.extensions {
			rows = append(rows, map[string]string{"id": extension.ID, "state": strings.ToLower(extension.Properties.State), "running": extension.Properties.CurrentVersion})
		}
		return found(document{"data": encode(rows)}), true
	}
	switch path.Base(id) {
	case "listclusterusercredential":
		return found(document{"kubeconfigs": encode([]document{{"name": encode("clusterUser"), "value": encode([]byte(kubeconfig))}})}), true
	case "runcommand":
		return s.runCommand(path.Dir(id), call), true
	case "providers":
		var registered []map[string]string
		for name := range strings.FieldsSeq("Compute ContainerService DataProtection Insights KubernetesConfiguration ManagedIdentity Network PolicyInsights") {
			registered = append(registered, map[string]string{"namespace": "Microsoft." + name, "registrationState": "Registered"})
		}
		return found(document{"value": encode(registered)}), true
	case "resourcegroups", "resources", "backupinstances", "deletedbackupinstances":
		return found(document{"value": encode(children(s.resources, id))}), true
	case "deployments":
		return found(document{"value": encode(children(s.deployments, id))}), true
	case "versions":
		var versions []document
		for _, version := range []string{"1.9.1", LatestVersion, PreviousVersion} {
			versions = append(versions, document{"properties": encode(map[string]string{"version": version})})
		}
		return found(document{"value": encode(versions)}), true
	case "roledefinitions":
		// Every role exists. The provider looks it up by name, then reads it by ID.
		name := strings.TrimSuffix(strings.TrimPrefix(query.Get("$filter"), "roleName eq '"), "'")
		role := document{"id": encode(RoleDefinitionID(name)), "properties": encode(map[string]string{"roleName": name})}
		s.resources[strings.ToLower(RoleDefinitionID(name))] = role
		return found(document{"value": encode([]document{role})}), true
	}
	return reply{}, false
}

// complete adds the read-only fields that the provider reads back.
func (s *Server) complete(id string, resource document) {
	if _, ok := resource["identity"]; ok {
		resource.set("identity", "principalId", guid(id))
		resource.set("identity", "tenantId", TenantID)
	}
	if at := strings.Index(strings.ToLower(id), roleAssignmentsPath); at >= 0 {
		resource.set("properties", "scope", id[:at])
		resource.set("properties", "principalType", "ServicePrincipal")
	}
	if path.Base(path.Dir(id)) == "userAssignedIdentities" {
		resource.set("properties", "clientId", guid(id+"/client"))
		resource.set("properties", "principalId", guid(id))
		resource.set("properties", "tenantId", TenantID)
	}
	properties := resource.child("properties")
	switch {
	case strings.Contains(id, configurationsPath):
		s.completeConfiguration(properties)
	case strings.Contains(strings.ToLower(id), instancesPath):
		completeInstance(properties)
	case strings.EqualFold(path.Base(path.Dir(id)), "managedClusters"):
		completeCluster(id, properties)
	}
	resource["properties"] = encode(properties)
}

func (s *Server) duplicatesRoleAssignment(id string, sent document) bool {
	if !strings.Contains(id, roleAssignmentsPath) {
		return false
	}
	grant := func(d document) []byte {
		return fmt.Appendf(nil, "%s %s", d.child("properties")["principalId"], d.child("properties")["roleDefinitionId"])
	}
	for _, other := range children(s.resources, path.Dir(id)) {
		if bytes.Equal(grant(other), grant(sent)) {
			return true
		}
	}
	return false
}

// successStatus is a status that the provider's client for that type takes.
func successStatus(method, id string) int {
	switch {
	case method == http.MethodDelete && strings.Contains(id, "/managedclusters/"):
		return http.StatusNoContent
	case method == http.MethodDelete, strings.Contains(id, policiesPath), strings.Contains(id, "/scheduledqueryrules/"):
		return http.StatusOK
	}
	return http.StatusCreated
}
