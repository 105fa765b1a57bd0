package live

import (
	"errors"
	"fmt"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/kubernetesconfiguration/armkubernetesconfiguration/v2"
)

// posture is the output of examples/complete. Null reads as "".
type posture struct {
	ID             string `json:"id"`
	CurrentVersion string `json:"current_version"`
	AutoUpgrade    bool   `json:"auto_upgrade"`
	ReleaseTrain   string `json:"release_train"`
	Namespace      string `json:"namespace"`
	PrincipalID    string `json:"principal_id"`
}

// compare reports every point on which ARM disagrees with the outputs or the settings.
func compare(outputs posture, settings map[string]string, extension armkubernetesconfiguration.Extension) error {
	var disagreements []error
	agree := func(what, inARM, expected string) {
		if !strings.EqualFold(inARM, expected) {
			disagreements = append(disagreements, fmt.Errorf("%s: ARM has %q, expected %q", what, inARM, expected))
		}
	}

	p := valueOf(extension.Properties)
	agree("ID", valueOf(extension.ID), outputs.ID)
	agree("provisioning state", string(valueOf(p.ProvisioningState)), "Succeeded")
	agree("assigned principal", valueOf(valueOf(p.AksAssignedIdentity).PrincipalID), outputs.PrincipalID)
	agree("current version", valueOf(p.CurrentVersion), outputs.CurrentVersion)
	agree("auto-upgrade", fmt.Sprint(valueOf(p.AutoUpgradeMinorVersion)), fmt.Sprint(outputs.AutoUpgrade))
	agree("namespace", valueOf(valueOf(valueOf(p.Scope).Cluster).ReleaseNamespace), outputs.Namespace)
	if outputs.AutoUpgrade {
		agree("train", valueOf(p.ReleaseTrain), outputs.ReleaseTrain)
	}
	for key, value := range settings {
		agree("setting "+key, valueOf(p.ConfigurationSettings[key]), value)
	}

	if outputs.CurrentVersion == "" {
		disagreements = append(disagreements, errors.New("current version: there is none"))
	}
	for _, value := range p.ConfigurationProtectedSettings {
		if valueOf(value) != "" {
			disagreements = append(disagreements, errors.New("protected settings: ARM returned a value"))
		}
	}
	return errors.Join(disagreements...)
}
