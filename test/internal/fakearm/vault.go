package fakearm

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
)

// secretReference is a deployment's parameter that Azure fills from Key Vault.
type secretReference struct {
	KeyVault      struct{ ID string }
	SecretName    string
	SecretVersion string
}

// PutSecret stores a secret in a new key vault whose data plane is this server, and returns its version.
func (s *Server) PutSecret(vaultID, name, value string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.store(vaultID, document{"properties": encode(document{"vaultUri": encode(s.URL() + "/"), "enabledForTemplateDeployment": encode(true)})})
	version := s.addSecret(vaultID+"/secrets/"+name, value)
	s.resources["/secrets/"+strings.ToLower(name)] = document{"id": encode(s.URL() + "/secrets/" + name + "/" + version), "value": encode(value)}
	return version
}

func (s *Server) addSecret(id, value string) (version string) {
	id = strings.ToLower(id)
	version = strings.ReplaceAll(guid(id+value), "-", "")
	s.secrets[id+"/"+version], s.secrets[id+"/"] = value, value
	return version
}

// putSecret is a PUT of a secret through Resource Manager, which never returns the value.
func (s *Server) putSecret(call Request) reply {
	version := s.addSecret(call.Path, decode[string](decode[document](call.Body).child("properties")["value"]))
	return found(document{"properties": encode(map[string]string{"secretUriWithVersion": s.URL() + "/secrets/" + path.Base(call.Path) + "/" + version})})
}

// fillInSecrets gives each parameter that names a secret its value.
func (s *Server) fillInSecrets(parameters map[string]parameter) error {
	for name, given := range parameters {
		if given.Reference == (secretReference{}) {
			continue
		}
		secret, err := s.resolve(given.Reference)
		if err != nil {
			return err
		}
		parameters[name] = parameter{Value: secret}
	}
	return nil
}

func (s *Server) resolve(reference secretReference) (json.RawMessage, error) {
	vault := strings.ToLower(reference.KeyVault.ID)
	if !decode[bool](s.resources[vault].child("properties")["enabledForTemplateDeployment"]) {
		return nil, fmt.Errorf("%s does not exist or is not enabled for template deployment", vault)
	}
	value, exists := s.secrets[strings.ToLower(vault+"/secrets/"+reference.SecretName+"/"+reference.SecretVersion)]
	if !exists {
		return nil, fmt.Errorf("the vault has no secret %s of that version", reference.SecretName)
	}
	return encode(value), nil
}
