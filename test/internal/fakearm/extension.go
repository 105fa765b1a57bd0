package fakearm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"strings"
	"time"
)

const extensionsPath = "/providers/Microsoft.KubernetesConfiguration/extensions/"

// The versions of every type. An unpinned extension installs the latest, and any pin but MissingVersion installs.
const (
	LatestVersion   = "1.24.1"
	PreviousVersion = "1.23.0"
	MissingVersion  = "1.999.0"
)

// FailedUpgrade says which of an extension's two versions a failed PUT changes. What Azure does is not known.
type FailedUpgrade int

// The three answers.
const (
	MovesThePin FailedUpgrade = iota
	MovesNeither
	MovesBoth
)

// Extension is an extension as it travels on the wire.
type Extension struct {
	ID         string            `json:"id,omitempty"`
	Name       string            `json:"name,omitempty"`
	Plan       map[string]string `json:"plan,omitempty"`
	Properties Properties        `json:"properties"`
}

// Properties is the body of an Extension. A nil map was not sent.
type Properties struct {
	Type           string            `json:"extensionType,omitempty"`
	AutoUpgrade    bool              `json:"autoUpgradeMinorVersion"`
	Mode           string            `json:"autoUpgradeMode,omitempty"`
	Train          string            `json:"releaseTrain,omitempty"`
	Version        string            `json:"version,omitempty"`
	CurrentVersion string            `json:"currentVersion,omitempty"`
	State          string            `json:"provisioningState,omitempty"`
	Scope          Scope             `json:"scope,omitzero"`
	Settings       map[string]string `json:"configurationSettings"`
	Protected      map[string]string `json:"configurationProtectedSettings"`
	Identity       Identity          `json:"aksAssignedIdentity,omitzero"`
}

// Scope has one member set, or none in a request that leaves it to Azure.
type Scope struct {
	Cluster struct {
		ReleaseNamespace string `json:"releaseNamespace"`
	} `json:"cluster,omitzero"`
	Namespace struct {
		TargetNamespace string `json:"targetNamespace"`
	} `json:"namespace,omitzero"`
}

// Identity is the identity that AKS assigns. Azure sends no type or tenant with it.
type Identity struct {
	PrincipalID string `json:"principalId"`
}

// Extension returns what is stored, protected values included, or the zero value.
func (s *Server) Extension(id string) Extension {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stored, ok := s.extensions[strings.ToLower(id)]; ok {
		return *stored
	}
	return Extension{}
}

// Install creates an extension as if someone else had.
func (s *Server) Install(id string, properties Properties) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.install(id, Extension{Properties: properties})
}

// Edit changes a stored extension as if Azure or someone else had.
func (s *Server) Edit(id string, change func(*Properties)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.extensions[strings.ToLower(id)].Properties)
}

func (s *Server) serveExtension(call Request, fault Fault) reply {
	id := strings.ToLower(call.Path)
	stored, exists := s.extensions[id]
	var sent Extension
	if len(call.Body) > 0 {
		if err := json.Unmarshal(call.Body, &sent); err != nil {
			return refuse(http.StatusBadRequest, "InvalidRequestContent", err.Error())
		}
	}
	if sent.Properties.Version == MissingVersion {
		fault.Failure = "no such version"
	}
	leaving, isLeaving := s.deleting[id]
	delete(s.deleting, id)

	switch {
	case call.Method == http.MethodGet && isLeaving:
		leaving.Properties.State = "Deleting"
		return found(leaving)
	case call.Method == http.MethodPut && exists:
		return s.overwrite(stored, sent, fault)
	case call.Method == http.MethodPut:
		return s.create(call.Path, sent, fault)
	case call.Method == http.MethodDelete && !exists:
		return reply{status: http.StatusNoContent}
	case !exists:
		return notFound(call.Path)
	case call.Method == http.MethodDelete:
		s.deleting[id] = s.view(stored)
		delete(s.extensions, id)
		return s.accept(http.StatusAccepted, call.Path, nil, operation{status: "Deleting"})
	case call.Method == http.MethodPatch:
		if fault.Failure == "" || !s.options.DropsFailedPatch {
			s.update(&stored.Properties, sent.Properties, s.options.DropsOmittedSettings)
			stored.Properties.State, stored.Properties.Mode = "Succeeded", cmp.Or(sent.Properties.Mode, stored.Properties.Mode)
			if fault.Failure != "" {
				stored.Properties.State = "Failed"
			} else if !s.options.PutKeepsCurrentVersion {
				stored.Properties.CurrentVersion = cmp.Or(stored.Properties.Version, stored.Properties.CurrentVersion, LatestVersion)
			}
		}
		answer := s.view(stored)
		answer.Properties.State = "Updating"
		return s.accept(http.StatusAccepted, call.Path, encode(answer), operation{status: "Updating", failure: fault.Failure})
	}
	answer := s.view(stored)
	if fault.Misreports != nil {
		fault.Misreports(&answer)
	}
	return found(answer)
}

func (s *Server) create(id string, sent Extension, fault Fault) reply {
	cluster, _, _ := strings.Cut(strings.ToLower(id), strings.ToLower(extensionsPath))
	for otherID, other := range s.extensions {
		sameType := within(otherID, cluster) && strings.EqualFold(other.Properties.Type, sent.Properties.Type)
		if sameType && !strings.EqualFold(otherID, id) && other.Properties.Scope.Namespace.TargetNamespace == "" {
			return refuse(http.StatusBadRequest, "ValidationFailed", "a cluster takes one instance of a cluster-scoped type")
		}
	}

	op := operation{cluster: cluster, ends: time.Now().Add(s.options.InstallTime), failure: fault.Failure, hangs: fault.Hangs}
	if s.options.OneInstallPerCluster && s.isInstallingOn(cluster) {
		op.failure = "Conflict: EtagMismatch"
	}
	stored := s.install(id, sent)
	answer := s.view(stored)
	answer.Properties.State, answer.Properties.CurrentVersion, answer.Properties.Identity = "Creating", "", Identity{}

	switch {
	case op.hangs:
		stored.Properties.State, stored.Properties.CurrentVersion = "Creating", ""
	case op.failure != "":
		stored.Properties.State, stored.Properties.CurrentVersion = "Failed", ""
	}
	return s.accept(http.StatusCreated, id, encode(answer), op)
}

// overwrite is a PUT over an installed extension.
func (s *Server) overwrite(stored *Extension, sent Extension, fault Fault) reply {
	if finishes := fault.Failure == "" && !fault.Hangs; finishes || s.options.FailedUpgrade != MovesNeither {
		was := stored.Properties
		if sent.Properties.Scope == (Scope{}) && !s.options.ResetsOmittedScope {
			sent.Properties.Scope = was.Scope
		}
		s.update(&was, sent.Properties, s.options.DropsOmittedSettings || s.options.PutDropsOmitted)
		sent.Properties.Settings, sent.Properties.Protected = was.Settings, was.Protected
		stored = s.install(stored.ID, sent)
		if !s.options.PutChangesPrincipal {
			stored.Properties.Identity = was.Identity
		}
		if s.options.PutKeepsCurrentVersion || !finishes && s.options.FailedUpgrade == MovesThePin {
			stored.Properties.CurrentVersion = was.CurrentVersion
		}
	}
	switch {
	case fault.Hangs:
		stored.Properties.State = "Updating"
	case fault.Failure != "":
		stored.Properties.State = "Failed"
	}
	answer := s.view(stored)
	answer.Properties.State = "Updating"
	return s.accept(http.StatusOK, stored.ID, encode(answer), operation{failure: fault.Failure, hangs: fault.Hangs})
}

func (s *Server) install(id string, extension Extension) *Extension {
	extension.ID, extension.Name = id, path.Base(id)
	p := &extension.Properties
	p.State = "Succeeded"
	p.CurrentVersion = cmp.Or(p.Version, LatestVersion)
	if p.Version == "" || !s.options.NoTrainWhenPinned {
		p.Train = cmp.Or(p.Train, "Stable")
	}
	if p.Scope == (Scope{}) {
		p.Scope.Cluster.ReleaseNamespace = defaultNamespace(p.Type)
	}
	if !s.options.NoAssignedIdentity {
		p.Identity.PrincipalID = guid(fmt.Sprint(id, len(s.operations)))
	}
	s.extensions[strings.ToLower(id)] = &extension
	return &extension
}

func (s *Server) update(stored *Properties, sent Properties, dropsOmitted bool) {
	if len(sent.Protected) > 0 || (sent.Protected != nil && s.options.EmptyMapWipes) {
		stored.Protected = sent.Protected
	}
	if sent.Settings == nil {
		return
	}
	merged := map[string]string{}
	if !dropsOmitted {
		maps.Copy(merged, stored.Settings)
	}
	maps.Copy(merged, sent.Settings)
	stored.Settings = merged
}

// view is what a reader gets: the names of protected settings without their values.
func (s *Server) view(stored *Extension) Extension {
	answer := *stored
	p := &answer.Properties
	p.Protected = map[string]string{}
	for key := range stored.Properties.Protected {
		p.Protected[key] = ""
	}
	if s.options.HidesProtectedKeys {
		clear(p.Protected)
	}
	if s.options.AnswersInLowerCase {
		p.Type, p.Train = strings.ToLower(p.Type), strings.ToLower(p.Train)
	}
	return answer
}

func defaultNamespace(kind string) string {
	return cmp.Or(map[string]string{
		"microsoft.flux":                      "flux-system",
		"microsoft.dapr":                      "dapr-system",
		"microsoft.dataprotection.kubernetes": "dataprotection-microsoft",
	}[strings.ToLower(kind)], "kube-system")
}
