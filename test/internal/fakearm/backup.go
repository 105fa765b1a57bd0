package fakearm

import (
	"maps"
	"slices"
	"strings"
)

const instancesPath = "/backupinstances/"

// readInstance moves a backup instance on by one state for each read. As recorded, it is
// still being configured when its create returns.
func (s *Server) readInstance(id string, instance document) {
	states := s.options.ProtectionStates
	if states == nil {
		states = []string{"ConfiguringProtection", "ProtectionConfigured"}
	}
	instance.set("properties", "currentProtectionState", states[min(s.reads[id], len(states)-1)])
	s.reads[id]++
}

// holdsInstance says whether a vault or a resource group has a backup instance, which keeps it from being deleted.
func (s *Server) holdsInstance(id string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.resources)), func(other string) bool {
		return other != id && within(other, id) && strings.Contains(other, instancesPath)
	})
}
