package fakearm

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// Put stores a resource as if someone else had created it.
func (s *Server) Put(id, body string) error {
	var resource document
	if err := json.Unmarshal([]byte(body), &resource); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.store(id, resource)
	return nil
}

// Rewrite replaces text in a stored resource's JSON, as if someone else had changed it.
func (s *Server) Rewrite(id, from, to string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	resource := s.resources[strings.ToLower(id)]
	text := string(encode(resource))
	if !strings.Contains(text, from) {
		return fmt.Errorf("%s does not hold %s", id, from)
	}
	return json.Unmarshal([]byte(strings.ReplaceAll(text, from, to)), &resource)
}

// Remove deletes a resource and all below it, as if someone else had.
func (s *Server) Remove(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(strings.ToLower(id))
}

// IDs lists every resource and extension, lower-cased and sorted. Built-in roles are not among them.
func (s *Server) IDs() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := slices.AppendSeq(slices.Collect(maps.Keys(s.resources)), maps.Keys(s.extensions))
	slices.Sort(ids)
	return slices.DeleteFunc(ids, func(id string) bool { return strings.HasPrefix(id, strings.ToLower(roleDefinitionsPath)) })
}

// Holdings gives, by lower-cased ID, the JSON of each extension, Flux configuration and backup instance, with its secrets.
// It leaves out what differs from one install to the next.
func (s *Server) Holdings() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := map[string]string{}
	for id, extension := range s.extensions {
		p := extension.Properties
		p.Identity, p.Settings, p.Protected = Identity{}, orEmpty(p.Settings), orEmpty(p.Protected)
		held[id] = string(encode(p))
	}
	for id, resource := range s.resources {
		if strings.Contains(id, strings.ToLower(configurationsPath)) || strings.Contains(id, instancesPath) {
			properties := resource.child("properties")
			properties["configurationProtectedSettings"] = encode(orEmpty(s.credentials[id]))
			held[id] = string(encode(properties))
		}
	}
	return held
}

func orEmpty(settings map[string]string) map[string]string {
	if settings == nil {
		return map[string]string{}
	}
	return settings
}

// serveResource echoes what was PUT, for every type but extensions.
func (s *Server) serveResource(call Request) reply {
	id := strings.ToLower(call.Path)
	resource, exists := s.resources[id]
	switch {
	case call.Method == http.MethodPut:
		var sent document
		if err := json.Unmarshal(call.Body, &sent); err != nil {
			return refuse(http.StatusBadRequest, "InvalidRequestContent", err.Error())
		}
		if s.duplicatesRoleAssignment(id, sent) {
			return refuse(http.StatusConflict, "RoleAssignmentExists", "the role assignment already exists")
		}
		if exists && s.options.KeepsPolicies && strings.Contains(id, policiesPath) {
			return refuse(http.StatusBadRequest, "UserErrorDppPolicyUpdateNotAllowed", "a policy cannot be modified")
		}
		s.store(call.Path, sent)
		return s.accept(successStatus(call.Method, id), call.Path, encode(sent), operation{})
	case !exists && call.Method == http.MethodGet && path.Base(id) == exampleGroup && !slices.Contains(s.removed, id):
		return found(document{"id": encode(call.Path), "name": encode(exampleGroup), "location": encode(GroupLocation)})
	case !exists:
		return notFound(call.Path)
	case call.Method == http.MethodGet:
		if strings.Contains(id, instancesPath) {
			s.readInstance(id, resource)
		}
		return found(resource)
	case call.Method == http.MethodDelete && s.holdsInstance(id):
		return refuse(http.StatusConflict, "BackupVaultHasInstances", "delete the vault's backup instances first")
	case call.Method == http.MethodDelete && s.usesPolicy(instancesPath, id):
		return refuse(http.StatusBadRequest, "PolicyInUse", "a backup instance uses the policy")
	case call.Method == http.MethodDelete && s.usesPolicy(deletedInstancesPath, id):
		return refuse(http.StatusBadRequest, "UserErrorPolicyAssociatedWithSoftDeletedItems", "a soft-deleted backup instance uses the policy")
	case call.Method == http.MethodDelete:
		s.softDelete(id, resource)
		s.remove(id)
		return reply{status: successStatus(call.Method, id)}
	}
	return refuse(http.StatusMethodNotAllowed, "NotModelled", "the stand-in has no "+call.Method+" for "+call.Path)
}

func (s *Server) store(id string, resource document) {
	resource["id"], resource["name"] = encode(id), encode(path.Base(id))
	resource.set("properties", "provisioningState", "Succeeded")
	s.complete(id, resource)
	s.resources[strings.ToLower(id)] = resource
	s.removed = slices.DeleteFunc(s.removed, func(gone string) bool { return within(gone, strings.ToLower(id)) })
}

func (s *Server) remove(id string) {
	maps.DeleteFunc(s.resources, func(other string, _ document) bool { return within(other, id) })
	maps.DeleteFunc(s.extensions, func(other string, _ *Extension) bool { return within(other, id) })
	maps.DeleteFunc(s.deployments, func(other string, _ document) bool { return within(other, id) })
	s.removed = append(s.removed, id)
}

func (s *Server) hasRemovedParent(id string) bool {
	return slices.ContainsFunc(s.removed, func(gone string) bool { return gone != id && within(id, gone) })
}

// children returns the resources directly below a lower-cased collection path.
func children(all map[string]document, collection string) []document {
	list := []document{}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if path.Dir(id) == collection {
			list = append(list, all[id])
		}
	}
	return list
}

func within(id, ancestor string) bool { return id == ancestor || strings.HasPrefix(id, ancestor+"/") }
