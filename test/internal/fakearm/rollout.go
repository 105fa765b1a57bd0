package fakearm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"unicode/utf16"
)

// This file runs a deployment without Microsoft's engine. A test holds the two to the same results.

const (
	deploymentType    = "Microsoft.Resources/deployments"
	extensionType     = "Microsoft.KubernetesConfiguration/extensions"
	configurationType = "Microsoft.KubernetesConfiguration/fluxConfigurations"
	instanceType      = "Microsoft.DataProtection/backupVaults/backupInstances"
	policyType        = "Microsoft.DataProtection/backupVaults/backupPolicies"

	maxTagBytes = 24576
)

type template struct {
	Parameters map[string]parameter `json:"parameters"`
	Resources  []document           `json:"resources"`
	Outputs    document             `json:"outputs"`
}

// rollout is one pass over a deployment. A validation reads and writes nothing.
type rollout struct {
	server     *Server
	validating bool
	ending
}

func (s *Server) evaluateDeployment(id string, sent deploymentRequest, validateOnly bool) ending {
	validation := rollout{server: s, validating: true}
	if err := errors.Join(checkTags(sent.Tags), validation.run(id, sent.Properties)); err != nil {
		validation.Refusal = string(refuse(http.StatusBadRequest, "InvalidTemplate", err.Error()).body)
	}
	if validateOnly || validation.Refusal != "" {
		return validation.ending
	}
	r := rollout{server: s}
	_ = r.run(id, sent.Properties) // the history has the error
	return r.ending
}

func checkTags(tags map[string]string) error {
	size := 0
	for name, value := range tags {
		size += 2 * len(utf16.Encode([]rune(name+value)))
	}
	if size > maxTagBytes {
		return fmt.Errorf("the tags have %d bytes, and the limit is %d", size, maxTagBytes)
	}
	return nil
}

// run takes a template's resources in order, stops at the first that fails, and leaves an entry in the history.
func (r *rollout) run(id string, d deployment) error {
	t := decode[template](d.Template)
	if d.Mode != "Incremental" || len(path.Base(id)) > 64 {
		return errors.New("a deployment must be incremental, with a name of at most 64 characters")
	}
	shown := map[string]parameter{}
	for name, declared := range t.Parameters {
		if d.Parameters[name].Value == nil || len(d.Parameters) != len(t.Parameters) {
			return fmt.Errorf("the parameters given are not those declared, such as %s", name)
		}
		if !strings.HasPrefix(strings.ToLower(declared.Type), "secure") {
			declared.Value = d.Parameters[name].Value
		}
		shown[name] = declared
	}

	e := environment{server: r.server, validating: r.validating, parameters: d.Parameters}
	var err error
	for _, resource := range t.Resources {
		if err = r.deployResource(id[:strings.Index(strings.ToLower(id), deploymentsPath)], resource, e); err != nil {
			break
		}
	}
	properties := document{"parameters": encode(shown), "provisioningState": encode("Succeeded")}
	if err == nil && t.Outputs != nil {
		properties["outputs"], err = e.evaluate(encode(t.Outputs))
	}
	if r.validating {
		return unlessPutOff(err)
	}
	if err != nil {
		properties["provisioningState"], properties["error"] = encode("Failed"), problem("DeploymentFailed", err.Error())
		if failed, ok := errors.AsType[failedOperation](err); ok {
			properties["error"] = problem("ExtensionOperationFailed", string(failed))
		}
		delete(properties, "outputs")
	}
	entry := document{"id": encode(id), "name": encode(path.Base(id)), "properties": encode(properties)}
	r.server.deployments[strings.ToLower(id)] = entry // the template around this one reads it
	r.History = append(r.History, string(encode(entry)))
	return err
}

// deployResource takes only the types that the modules' templates have.
func (r *rollout) deployResource(scope string, written document, e environment) error {
	evaluated, err := e.evaluate(encode(written))
	if err != nil {
		return unlessPutOff(err)
	}
	resource := decode[struct {
		Type, APIVersion, Name, Scope, SubscriptionID, ResourceGroup string
		Properties                                                   deployment
	}](evaluated)

	var id string
	switch resource.Type {
	case extensionType, configurationType:
		id = path.Join(scope, "providers", resource.Scope, "providers", resource.Type, resource.Name)
	case instanceType, policyType:
		vault, name, _ := strings.Cut(resource.Name, "/")
		id = path.Join(scope, "providers", path.Dir(resource.Type), vault, path.Base(resource.Type), name)
	case deploymentType:
		if resource.Properties.Evaluation.Scope != "inner" {
			return errors.New("a nested template must be in inner scope, or its history shows secure values")
		}
		return r.run("/subscriptions/"+resource.SubscriptionID+"/resourceGroups/"+resource.ResourceGroup+"/providers/"+deploymentType+"/"+resource.Name, resource.Properties)
	default:
		return fmt.Errorf("the stand-in cannot deploy %s", resource.Type)
	}
	if r.validating {
		return nil
	}

	body := decode[document](evaluated)
	for _, member := range []string{"type", "apiVersion", "name", "scope", "dependsOn"} {
		delete(body, member)
	}
	answer := r.server.manage(Request{Method: http.MethodPut, Path: id, Body: encode(body), API: resource.APIVersion}, nil, "")
	r.hangs = answer.started.hangs
	switch {
	case answer.status >= http.StatusBadRequest:
		return errors.New(string(answer.body))
	case answer.started.failure != "":
		return failedOperation(answer.started.failure)
	}
	return nil
}

// failedOperation is the message of a write that was accepted and then failed.
type failedOperation string

func (f failedOperation) Error() string { return string(f) }

// errPutOff is what a validation gets for a reference(), which only the deployment itself evaluates.
var errPutOff = errors.New("put off until the deployment runs")

func unlessPutOff(err error) error {
	if errors.Is(err, errPutOff) {
		return nil
	}
	return err
}

// reference reads a resource, whole or its properties, and refuses one that is Failed.
func (e environment) reference(id, api string, whole bool) (json.RawMessage, error) {
	if e.validating {
		return nil, errPutOff
	}
	resource, exists := e.server.deployments[strings.ToLower(id)]
	if !exists {
		answer := e.server.manage(Request{Method: http.MethodGet, Path: id, API: api}, nil, "")
		if answer.status != http.StatusOK {
			return nil, errors.New(string(answer.body))
		}
		resource = decode[document](answer.body)
	}
	if decode[string](resource.child("properties")["provisioningState"]) == "Failed" {
		return nil, fmt.Errorf("%s cannot be read, because it is in a 'Failed' provisioning state", id)
	}
	if whole {
		return encode(resource), nil
	}
	return resource["properties"], nil
}
