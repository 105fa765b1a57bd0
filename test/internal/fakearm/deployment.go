package fakearm

import (
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/armengine"
)

const (
	deploymentsPath      = "/providers/microsoft.resources/deployments/"
	operationResultsPath = "/operationresults/"
)

// deployment is the properties of a template deployment, top-level or nested.
type deployment struct {
	Mode       string               `json:"mode"`
	Template   json.RawMessage      `json:"template"`
	Parameters map[string]parameter `json:"parameters"`
	Evaluation struct {
		Scope string `json:"scope"`
	} `json:"expressionEvaluationOptions,omitzero"`
}

type parameter struct {
	Type      string          `json:"type,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
	Reference secretReference `json:"reference,omitzero"`
}

type deploymentRequest struct {
	Location   string            `json:"location"`
	Tags       map[string]string `json:"tags,omitempty"`
	Properties deployment        `json:"properties"`
}

// DeploymentHistory returns all that a reader of the deployments could see, nested ones included.
func (s *Server) DeploymentHistory() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(encode(s.deployments))
}

// Deployed is a write that a deployment made, or how a deployment ended.
type Deployed struct {
	What string          // the write's URL, or the deployment's state
	Body json.RawMessage // what it sent, or the values of the outputs
}

// Deployments returns all that the deployments have done.
func (s *Server) Deployments() []Deployed {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.deployed)
}

// PruneHistory drops every deployment's entry, as Azure drops the oldest of a long history.
func (s *Server) PruneHistory() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.deployments)
}

// serveDeployment serves subscription-level deployments. Deleting one removes only its entry and, as recorded, is polled under the subscription.
func (s *Server) serveDeployment(call Request) reply {
	id := call.Path
	if call.Method == http.MethodPost {
		id = path.Dir(id)
	}
	entry, exists := s.deployments[strings.ToLower(id)]
	switch {
	case call.Method == http.MethodPut || path.Base(call.Path) == "validate":
		return s.deploy(id, decode[deploymentRequest](call.Body), call.Method == http.MethodPost)
	case !exists:
		return notFound(id)
	case call.Method == http.MethodDelete:
		delete(s.deployments, strings.ToLower(id))
		subscription, _, _ := strings.Cut(strings.ToLower(id), deploymentsPath)
		return reply{status: http.StatusAccepted, headers: map[string]string{"Location": s.URL() + subscription + operationResultsPath + guid(id) + "?api-version=" + call.API}}
	}
	return found(entry) // it also holds the template, which is what exportTemplate is asked for
}

func (s *Server) deploy(id string, sent deploymentRequest, validateOnly bool) reply {
	if err := s.fillInSecrets(sent.Properties.Parameters); err != nil {
		return refuse(http.StatusBadRequest, "KeyVaultParameterReferenceNotFound", err.Error())
	}
	run := s.evaluateDeployment
	if s.options.Engine != nil {
		run = s.handToEngine
	}
	ended := run(id, sent, validateOnly)
	switch {
	case ended.Refusal != "":
		return reply{status: http.StatusBadRequest, body: json.RawMessage(ended.Refusal)}
	case validateOnly:
		return found(document{})
	}

	for _, text := range ended.History {
		entry := decode[document]([]byte(text))
		s.deployments[strings.ToLower(decode[string](entry["id"]))] = entry
	}
	entry := s.deployments[strings.ToLower(id)]
	entry["template"], entry["location"], entry["tags"] = sent.Properties.Template, encode(sent.Location), encode(sent.Tags)
	result := decode[struct {
		ProvisioningState string
		Outputs           map[string]struct{ Value json.RawMessage }
	}](entry["properties"])
	s.deployed = append(s.deployed, Deployed{What: result.ProvisioningState, Body: encode(result.Outputs)})

	// A deployment's name ends in its plan's time, in whole seconds, so the next plan must start in a later one.
	op := operation{problem: entry.child("properties")["error"], ends: time.Now().Truncate(time.Second).Add(time.Second), hangs: ended.hangs}
	return s.accept(http.StatusCreated, id, encode(document{"id": encode(id)}), op)
}

// ending is how a deployment ended, whoever ran it.
type ending struct {
	armengine.Answer
	hangs bool
}

// handToEngine lets go of the lock meanwhile, since the engine's requests come back to this server.
func (s *Server) handToEngine(id string, sent deploymentRequest, validateOnly bool) ending {
	s.mu.Unlock()
	defer s.mu.Lock()
	answer, err := s.options.Engine.Deploy(armengine.Order{
		Azure: s.URL(), Certificate: s.http.Certificate().Raw, ID: id, Body: string(encode(sent)), ValidateOnly: validateOnly,
	})
	if err != nil {
		answer.Refusal = string(refuse(http.StatusBadRequest, "EngineCrashed", err.Error()).body)
	}
	return ending{Answer: answer}
}
