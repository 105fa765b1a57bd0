package fakearm

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
)

const configurationsPath = "/providers/Microsoft.KubernetesConfiguration/fluxConfigurations/"

// putConfiguration stores a Flux configuration without its secrets. It syncs unless its
// source's host ends in ".invalid", and only a PUT that asks to wait fails for that.
func (s *Server) putConfiguration(call Request, fault Fault) reply {
	sent := decode[document](call.Body)
	asked := decode[struct {
		Suspend, WaitForReconciliation bool
		SourceKind                     string
		GitRepository, OCIRepository   struct{ URL string }
		ConfigurationProtectedSettings map[string]string
	}](sent["properties"])
	if (asked.SourceKind == "OCIRepository") != (asked.OCIRepository.URL != "") {
		return refuse(http.StatusBadRequest, "ValidationFailed", "sourceKind does not fit the source")
	}

	properties := sent.child("properties")
	for key := range asked.ConfigurationProtectedSettings {
		properties.set("configurationProtectedSettings", key, "")
	}
	if s.options.HidesProtectedKeys {
		delete(properties, "configurationProtectedSettings")
	}
	sent["properties"] = encode(properties)
	s.store(call.Path, sent)
	s.credentials[strings.ToLower(call.Path)] = asked.ConfigurationProtectedSettings

	op := operation{failure: fault.Failure}
	compliance := "Compliant"
	if source, err := url.Parse(asked.GitRepository.URL + asked.OCIRepository.URL); asked.Suspend {
		compliance = "Suspended"
	} else if err == nil && strings.HasSuffix(source.Hostname(), ".invalid") {
		compliance = "Non-Compliant"
		if asked.WaitForReconciliation && !s.options.IgnoresWait {
			op.failure = "the configuration did not become compliant in time"
		}
	}
	if op.failure != "" {
		sent.set("properties", "provisioningState", "Failed")
	}
	sent.set("properties", "complianceState", compliance)

	answer := decode[document](encode(sent))
	answer.set("properties", "provisioningState", "Creating")
	answer.set("properties", "complianceState", "Pending")
	return s.accept(http.StatusCreated, call.Path, encode(answer), op)
}

// patchConfiguration replaces the properties that are sent.
func (s *Server) patchConfiguration(call Request) reply {
	stored, exists := s.resources[strings.ToLower(call.Path)]
	if !exists {
		return notFound(call.Path)
	}
	properties := stored.child("properties")
	maps.Copy(properties, decode[document](call.Body).child("properties"))
	stored["properties"] = encode(properties)
	return s.accept(http.StatusAccepted, call.Path, encode(stored), operation{})
}

// completeConfiguration names each kustomization, as recorded. It may fill in what the API specification calls defaults.
func (s *Server) completeConfiguration(properties document) {
	fill := func(part, defaults document) {
		for field, value := range defaults {
			if s.options.FillsInDefaults && (part[field] == nil || string(part[field]) == "null") {
				part[field] = value
			}
		}
	}
	kustomizations := properties.child("kustomizations")
	for name := range kustomizations {
		k := kustomizations.child(name)
		k["name"] = encode(name)
		fill(k, decode[document]([]byte(`{"path": "", "wait": true, "prune": false, "force": false, "syncIntervalInSeconds": 600, "timeoutInSeconds": 600, "postBuild": {}}`)))
		if s.options.FillsInDefaults {
			k["path"] = encode("./" + strings.TrimPrefix(decode[string](k["path"]), "./"))
		}
		kustomizations[name] = encode(k)
	}
	properties["kustomizations"] = encode(kustomizations)
	if git := properties.child("gitRepository"); len(git) > 0 {
		fill(git, decode[document]([]byte(`{"provider": "Generic", "sshKnownHosts": "", "syncIntervalInSeconds": 600, "timeoutInSeconds": 600}`)))
		properties["gitRepository"] = encode(git)
	}
}
