package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

func TestTheAzureMLExampleSendsWhatTheCLIDerives(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	created, _ := newExample(t, "azureml", fakearm.Options{}).roundTrip()
	sent := body[fakearm.Extension](t, only(t, created, "/extensions/")).Properties
	assert.Equal(t, "azureml", sent.Scope.Cluster.ReleaseNamespace)
	assert.Equal(t, map[string]string{"scoringFe.sslCert": encoded(example.Certificate), "scoringFe.sslKey": encoded(example.PrivateKey)}, sent.Protected)
	assert.Equal(t, map[string]string{
		"cluster_name": example.ClusterID, "clusterId": example.ClusterID, "prometheus.prometheusSpec.externalLabels.cluster_name": example.ClusterID,
		"cluster_name_friendly": "aks-example", "clusterPurpose": "FastProd",
		"location": "westeurope", "jobSchedulerLocation": "westeurope", "domain": "westeurope.cloudapp.azure.com",
		"relayserver.enabled": "false", "servicebus.enabled": "false", "nginxIngress.enabled": "true",
		"enableTraining": "true", "enableInference": "true", "allowInsecureConnections": "false", "sslCname": "ml.example.com",
		"inferenceRouterHA": "true", "inferenceRouterServiceType": "loadBalancer", "internalLoadBalancerProvider": "azure",
		"scoringFe.serviceType.nodePort": "false", "scoringFe.serviceType.internalLoadBalancer": "true",
		"installPromOp": "true", "installVolcano": "true", "installNvidiaDevicePlugin": "false", "installDcgmExporter": "false",
	}, sent.Settings)
}

func TestAzureMLTakesASecretsNameOrTrainingAlone(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.call(calls{
		"training": azureMLWith("training", args{"training_enabled": "true", "cluster_id": `"` + strings.ToLower(fakearm.ClusterID("training")) + "${" + unknown + `}"`}),
		"secret":   azureMLWith("secret", args{"inference": `{ service_type = "NODEPORT", tls_hostname = "a", tls_secret_name = "tls", high_availability_enabled = false }`}),
	})
	assert.NotContains(t, s.apply(), "Warning:")
	settingsOf := func(cluster string) map[string]string {
		return s.azure.Extension(fakearm.ExtensionID(fakearm.ClusterID(cluster), "azureml")).Properties.Settings
	}
	assert.Subset(t, settingsOf("training"), map[string]string{"enableInference": "false", "clusterId": fakearm.ClusterID("training")})
	assert.Subset(t, settingsOf("secret"), map[string]string{
		"enableTraining": "false", "scoringFe.sslSecret": "tls", "scoringFe.serviceType.nodePort": "true", "inferenceRouterServiceType": "nodePort", "clusterPurpose": "DevTest",
	})
}

func TestAzureMLRefusesWhatTheCLIWould(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newStack(t, fakearm.Options{})
	s.setSecrets(map[string]string{"certificate_pem": example.Certificate, "private_key_pem": example.PrivateKey})
	faults := map[string]args{
		"Azure ML needs training or inference":   {},
		"inference needs a certificate":          {"inference": `{ service_type = "clusterIP", tls_hostname = "a" }`},
		"the Secret would be ignored":            {"inference": `{ service_type = "clusterIP", tls_hostname = "a", tls_secret_name = "b" }`, "tls": secretsFile},
		"is given but would not be used":         {"inference": `{ service_type = "clusterIP", insecure_connections_enabled = true }`, "tls": secretsFile},
		"protected setting is also a public one": {"training_enabled": "true", "configuration_protected_settings": `{ domain = "a" }`, "configuration_settings": `{ domain = "b" }`},
	}
	all := calls{}
	for words, call := range faults {
		all[strings.ReplaceAll(words, " ", "_")] = azureMLWith("aks", call)
	}
	s.call(all)
	var installs []string
	for name := range all {
		installs = append(installs, "-target=module."+name+".module.extension."+extensionAddress)
	}
	refusal := s.fails("plan", installs...)
	assert.Equal(t, len(faults), strings.Count(refusal, "Error:"), refusal)
	for words := range faults {
		assert.Contains(t, refusal, words)
	}
}
