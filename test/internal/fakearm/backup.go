package fakearm

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

const (
	instancesPath        = "/backupinstances/"
	policiesPath         = "/backuppolicies/"
	deletedInstancesPath = "/deletedbackupinstances/"
)

// putInstance creates a backup instance, or replaces all that it holds. As recorded, one that is changed stays protected.
// Whether a PUT resumes one that was stopped is not known, so here it does.
func (s *Server) putInstance(call Request, fault Fault) reply {
	id := strings.ToLower(call.Path)
	if _, isSoftDeleted := s.resources[strings.Replace(id, instancesPath, deletedInstancesPath, 1)]; isSoftDeleted {
		return refuse(http.StatusBadRequest, "UserErrorDatasourceIsSoftDeleted", "a soft-deleted item cannot be protected again")
	}
	sent := decode[document](call.Body)
	if _, hasStatus := sent.child("properties")["currentProtectionState"]; hasStatus {
		return refuse(http.StatusBadRequest, "InvalidRequestContent", "the status is read-only")
	}
	_, exists := s.resources[id]
	s.store(call.Path, sent)
	switch {
	case !exists:
		s.unread[id] = s.options.ProtectionStates
		if s.unread[id] == nil {
			s.unread[id] = []string{"ConfiguringProtection", "ProtectionConfigured"}
		}
	case fault.Failure == "":
		sent.set("properties", "currentProtectionState", "ProtectionConfigured")
	default:
		sent.set("properties", "currentProtectionState", "ProtectionError")
		if s.options.FailsInstances {
			sent.set("properties", "provisioningState", "Failed")
		}
	}
	return s.accept(http.StatusCreated, call.Path, encode(sent), operation{failure: fault.Failure})
}

// completeInstance adds the empty fields that a recorded GET has, and the Azure CLI's PUT does not.
func completeInstance(properties document) {
	set := properties.child("dataSourceSetInfo")
	for _, object := range []document{properties, set} {
		maps.DeleteFunc(object, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	}
	properties["dataSourceSetInfo"] = encode(set)
	source, policy := properties.child("dataSourceInfo"), properties.child("policyInfo")
	source["resourceProperties"] = encode(document{"objectType": nil})
	parameters := policy.child("policyParameters")
	list := decode[[]document](parameters["backupDatasourceParametersList"])
	for _, contents := range list {
		for _, field := range []string{"includedVolumeTypes", "backupHookReferences"} {
			contents[field] = encode(contents[field])
		}
	}
	parameters["backupDatasourceParametersList"] = encode(list)
	policy["policyVersion"], policy["policyParameters"] = encode(""), encode(parameters)
	properties["dataSourceInfo"], properties["policyInfo"] = encode(source), encode(policy)
}

// readInstance moves a new backup instance on by one state for each read. As recorded, it is
// still being configured when its create returns.
func (s *Server) readInstance(id string, instance document) {
	if states := s.unread[id]; len(states) > 0 {
		instance.set("properties", "currentProtectionState", states[0])
		s.unread[id] = states[1:]
	}
}

// softDelete keeps a copy of a backup instance whose vault has soft delete on.
func (s *Server) softDelete(id string, instance document) {
	settings := s.resources[path.Dir(path.Dir(id))].child("properties").child("securitySettings").child("softDeleteSettings")
	if strings.Contains(id, instancesPath) && decode[string](settings["state"]) == "On" {
		s.resources[strings.Replace(id, instancesPath, deletedInstancesPath, 1)] = instance
	}
}

func (s *Server) undeleteInstance(id string) reply {
	instance, exists := s.resources[id]
	if !exists {
		return notFound(id)
	}
	delete(s.resources, id)
	s.store(strings.Replace(id, deletedInstancesPath, instancesPath, 1), instance)
	return reply{status: http.StatusOK}
}

// holdsInstance says whether a vault or a resource group has a backup instance, which keeps it from being deleted.
func (s *Server) holdsInstance(id string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.resources)), func(other string) bool {
		return other != id && within(other, id) && (strings.Contains(other, instancesPath) || strings.Contains(other, deletedInstancesPath))
	})
}

// usesPolicy says whether an instance in one collection, of the live or the soft-deleted ones, has the policy.
func (s *Server) usesPolicy(collection, policy string) bool {
	return slices.ContainsFunc(children(s.resources, path.Dir(path.Dir(policy))+strings.TrimSuffix(collection, "/")), func(instance document) bool {
		return strings.EqualFold(decode[string](instance.child("properties").child("policyInfo")["policyId"]), policy)
	})
}
