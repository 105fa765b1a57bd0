package fakearm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
)

const (
	deploymentsPath      = "/providers/microsoft.resources/deployments/"
	operationResultsPath = "/operationresults/"
	deploymentType       = "Microsoft.Resources/deployments"
	extensionType        = "Microsoft.KubernetesConfiguration/extensions"
	instanceType         = "Microsoft.DataProtection/backupVaults/backupInstances"
	configurationType    = "Microsoft.KubernetesConfiguration/fluxConfigurations"
)

// deployment is the properties of a template deployment, top-level or nested.
type deployment struct {
	Mode       string               `json:"mode"`
	Template   json.RawMessage      `json:"template"`
	Parameters map[string]parameter `json:"parameters"`
	Evaluation struct {
		Scope string `json:"scope"`
	} `json:"expressionEvaluationOptions"`
}

type parameter struct {
	Type      string          `json:"type,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
	Reference secretReference `json:"reference,omitzero"`
}

type template struct {
	Parameters map[string]parameter `json:"parameters"`
	Resources  []document           `json:"resources"`
	Outputs    document             `json:"outputs"`
}

// rollout is what a deployment would do: its writes, and an entry in the history for each level.
type rollout struct {
	server  *Server
	writes  []Request
	history map[string]document
	outputs []func() error // each level's, innermost first, to evaluate after the writes
}

// DeploymentHistory returns all that a reader of the deployments could see, nested ones included.
func (s *Server) DeploymentHistory() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(encode(s.deployments))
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
		return s.deploy(id, call)
	case !exists:
		return notFound(id)
	case call.Method == http.MethodDelete:
		delete(s.deployments, strings.ToLower(id))
		subscription, _, _ := strings.Cut(strings.ToLower(id), deploymentsPath)
		return reply{status: http.StatusAccepted, headers: map[string]string{"Location": s.URL() + subscription + operationResultsPath + guid(id) + "?api-version=" + call.API}}
	}
	return found(entry) // it also holds the template, which is what exportTemplate is asked for
}

func (s *Server) deploy(id string, call Request) reply {
	var sent struct {
		Location   string            `json:"location"`
		Tags       map[string]string `json:"tags"`
		Properties deployment        `json:"properties"`
	}
	planned := rollout{server: s, history: map[string]document{}}
	err := json.Unmarshal(call.Body, &sent)
	if err == nil {
		err = planned.add(id, sent.Properties)
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "InvalidTemplate", err.Error())
	}
	if call.Method == http.MethodPost {
		return found(document{})
	}

	planned.history[strings.ToLower(id)]["location"] = encode(sent.Location)
	planned.history[strings.ToLower(id)]["tags"] = encode(sent.Tags)
	for entryID, entry := range planned.history {
		s.deployments[entryID] = entry
	}
	var op operation
	for _, write := range planned.writes {
		if answer := s.manage(write, nil, ""); answer.status >= http.StatusBadRequest {
			op.failure = string(answer.body)
		} else {
			op = answer.started
		}
	}
	for _, evaluate := range planned.outputs {
		if err := evaluate(); err != nil {
			op.failure = cmp.Or(op.failure, err.Error())
		}
	}

	// A deployment's name ends in its plan's time, in whole seconds, so the next plan must start in a later one.
	if next := time.Now().Truncate(time.Second).Add(time.Second); op.ends.Before(next) {
		op.ends = next
	}
	return s.accept(http.StatusCreated, id, encode(document{"id": encode(id)}), op)
}

// add takes only what the modules' templates need: nested deployments in inner scope, extensions, Flux configurations and backup instances.
func (r *rollout) add(id string, d deployment) error {
	var t template
	if err := json.Unmarshal(d.Template, &t); err != nil {
		return err
	}
	if d.Mode != "Incremental" || len(id)-strings.LastIndex(id, "/") > 65 {
		return errors.New("a deployment must be incremental, with a name of at most 64 characters")
	}
	shown := map[string]parameter{}
	for name, declared := range t.Parameters {
		if reference := d.Parameters[name].Reference; reference != (secretReference{}) {
			secret, err := r.server.resolve(reference)
			if err != nil {
				return err
			}
			d.Parameters[name] = parameter{Value: secret}
		}
		if d.Parameters[name].Value == nil || len(d.Parameters) != len(t.Parameters) {
			return fmt.Errorf("the parameters given are not those declared, such as %s", name)
		}
		if !strings.HasPrefix(strings.ToLower(declared.Type), "secure") {
			declared.Value = d.Parameters[name].Value
		}
		shown[name] = declared
	}
	entry := document{"id": encode(id), "name": encode(path.Base(id)), "template": d.Template}
	r.history[strings.ToLower(id)] = entry

	for _, resource := range t.Resources {
		if err := r.addResource(id[:strings.Index(strings.ToLower(id), deploymentsPath)], resource, d.Parameters); err != nil {
			return err
		}
	}
	r.outputs = append(r.outputs, func() error {
		outputs, err := environment{server: r.server, parameters: d.Parameters}.evaluate(encode(t.Outputs))
		entry["properties"] = encode(document{"parameters": encode(shown), "outputs": outputs})
		return err
	})
	return nil
}

func (r *rollout) addResource(scope string, written document, parameters map[string]parameter) error {
	evaluated, err := environment{server: r.server, parameters: parameters}.evaluate(encode(written))
	if err != nil {
		return err
	}
	var resource struct {
		Type, Name, Scope, SubscriptionID, ResourceGroup string
		Properties                                       json.RawMessage
	}
	if err := json.Unmarshal(evaluated, &resource); err != nil {
		return err
	}
	switch resource.Type {
	case extensionType, configurationType:
		r.writes = append(r.writes, Request{Method: http.MethodPut, Path: path.Join(scope, "providers", resource.Scope, "providers", resource.Type, resource.Name), Body: evaluated})
		return nil
	case instanceType:
		vault, name, _ := strings.Cut(resource.Name, "/")
		members := decode[document](evaluated)
		r.writes = append(r.writes, Request{
			Method: http.MethodPut, Path: path.Join(scope, "providers", path.Dir(instanceType), vault, path.Base(instanceType), name),
			Body: encode(document{"properties": members["properties"], "tags": members["tags"]}),
		})
		return nil
	case deploymentType:
		var nested deployment
		if err := json.Unmarshal(resource.Properties, &nested); err != nil {
			return err
		}
		if nested.Evaluation.Scope != "inner" {
			return errors.New("a nested template must be in inner scope, or its history shows secure values")
		}
		return r.add("/subscriptions/"+resource.SubscriptionID+"/resourceGroups/"+resource.ResourceGroup+deploymentsPath+resource.Name, nested)
	}
	return fmt.Errorf("the stand-in cannot deploy %s", resource.Type)
}

// PruneHistory drops every deployment's entry, as Azure drops the oldest of a long history.
func (s *Server) PruneHistory() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.deployments)
}
