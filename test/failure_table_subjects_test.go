package test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/example"
	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// wish is what the author of a call asks for, in terms that every subject can translate.
type wish struct {
	Settings map[string]string
	Secrets  map[string]string
	Own      map[string]string // secrets of the first cluster alone
	Release  string
	Joined   bool // the third member is in the call
	Imported bool // it was in Azure first

	// What the step of an error adds.
	Resend int
	Off    bool // deployments_enabled = false
}

func firstWish() wish {
	return wish{
		Settings: map[string]string{"a": "1", "b": "1", "c": "1"},
		Secrets:  map[string]string{secretKey: secretValue},
		Own:      map[string]string{},
		Release:  "1.0.0",
	}
}

func (w wish) after(edits ...func(*wish)) wish {
	w.Settings, w.Secrets, w.Own = maps.Clone(w.Settings), maps.Clone(w.Secrets), maps.Clone(w.Own)
	for _, edit := range edits {
		if edit != nil {
			edit(&w)
		}
	}
	return w
}

// members are the clusters or the configurations. An edit's fault meets the first, or else the one that joins.
func (w wish) members() []string {
	if w.Joined {
		return []string{"first", "second", "third"}
	}
	return []string{"first", "second"}
}

func (w wish) addresses(format string) (all []string) {
	for _, member := range w.members() {
		all = append(all, fmt.Sprintf(format, member))
	}
	return all
}

// tableSubject is one kind of call, named flux.
type tableSubject struct {
	name, folder   string
	takes, deploys touch  // the edits that it has, and those that it sends by a deployment
	update         string // the provider's method for the rest
	isExtension    bool
	id             func(member string) string
	addresses      func(w wish) []string // of each member, without "module."
	call           func(s *stack, w wish) calls
	made           func(s *stack) // puts the third member into Azure, as someone else would have
}

func extensionArgs(s *stack, w wish) args {
	s.write("secrets.json", jsonText(s.t, map[string]map[string]string{"shared": w.Secrets, "own": w.Own}))
	return pin(w.Release).with(args{
		"extension_type": `"contoso.app"`, "configuration_settings": jsonText(s.t, w.Settings), "configuration_protected_settings": secretsFile + ".shared",
	})
}

func resendOf(w wish) string {
	if w.Resend == 0 {
		return "{}"
	}
	return fmt.Sprintf(`{ resend = "%d" }`, w.Resend)
}

func madeExtension(s *stack) {
	s.azure.Install(fluxOn("third"), fakearm.Properties{Type: "contoso.app", Version: "1.0.0", Settings: firstWish().Settings, Protected: map[string]string{secretKey: "old"}})
}

func configurationID(member string) string {
	return strings.TrimSuffix(appsID("aks"), "apps") + member
}

var tableSubjects = []tableSubject{
	{
		name: "root", folder: ".", takes: aSetting | aSecretsKey | aSecretsValue | theLastSecret | theRelease | anImport, deploys: theRelease,
		update: http.MethodPatch, isExtension: true, id: fluxOn, made: madeExtension,
		addresses: func(w wish) []string { return slices.Delete(w.addresses("%s."+extensionAddress), 1, 2) },
		call: func(s *stack, w wish) calls {
			on := func(cluster string) args {
				return extensionArgs(s, w).with(args{"name": `"flux"`, "cluster_id": quote(fakearm.ClusterID(cluster)), "upgrade": resendOf(w)})
			}
			if w.Joined {
				return calls{"first": on("first"), "third": on("third")}
			}
			return calls{"first": on("first")}
		},
	},

	{
		name: "multi-cluster", folder: multiClusterModule, takes: aSetting | aSecret | theRelease | aMember | anImport, deploys: theRelease,
		update: http.MethodPatch, isExtension: true, id: fluxOn, made: madeExtension,
		addresses: func(w wish) []string { return w.addresses("flux." + extensionAddress + "[%q]") },
		call: func(s *stack, w wish) calls {
			clusters := map[string]string{}
			for _, member := range w.members() {
				clusters[member] = ""
			}
			call := extensionArgs(s, w).with(args{"upgrades": "{ default = " + resendOf(w) + " }"})
			if len(w.Own) > 0 {
				call["cluster_protected_settings"] = "{ first = " + secretsFile + ".own }"
			}
			return calls{"flux": multiCluster(clusters, call)}
		},
	},

	{
		name: "flux", folder: "modules/flux", takes: aSetting | aSecretsValue | aMember, update: http.MethodPut, id: configurationID,
		addresses: func(w wish) []string { return w.addresses("flux.azurerm_kubernetes_flux_configuration.this[%q]") },
		call: func(s *stack, w wish) calls {
			s.setSecrets(w.Secrets)
			var configurations, credentials string
			for _, member := range w.members() {
				configurations += fmt.Sprintf("%s = { git = { url = \"https://example.com/a\" }, timeout_in_seconds = %d, kustomizations = { all = { substitute = %s } } }\n",
					member, 600+w.Resend, jsonText(s.t, w.Settings))
				credentials += member + ` = { https_user = "git", https_key = values(` + secretsFile + ")[0] }\n"
			}
			return calls{"flux": fluxWith("aks", "{\n"+configurations+"}", args{"credentials": "{\n" + credentials + "}"})}
		},
	},

	{
		name: "backup", folder: "modules/backup", takes: aSetting | theRelease, deploys: aSetting | theRelease,
		addresses: func(wish) []string { return []string{"flux." + instanceAddress} },
		id:        func(string) string { return "/backupInstances/" },
		call: func(s *stack, w wish) calls {
			var labels []string
			for _, key := range slices.Sorted(maps.Keys(w.Settings)) {
				labels = append(labels, key+"="+w.Settings[key])
			}
			return calls{"flux": backupOf("aks", noSharedRoles.with(pin(w.Release)).with(args{"contents": "{ label_selectors = " + jsonText(s.t, labels) + " }", "upgrade": resendOf(w)}))}
		},
	},

	{
		name: "flux-configuration", folder: "modules/flux-configuration", takes: aSetting | aSecretsValue | theRelease, deploys: aSetting | aSecretsValue | theRelease, id: configurationID,
		addresses: func(wish) []string { return []string{"flux.azurerm_kubernetes_flux_configuration.this"} },
		call: func(s *stack, w wish) calls {
			return calls{"flux": syncing(fromGit(`url = "https://example.com/a", https_user = "git", reference_type = "tag", reference_value = ` + quote(w.Release))).with(args{
				"name": `"first"`, "kustomizations": "{ all = { substitute = " + jsonText(s.t, w.Settings) + " } }",
			}).with(fromVault("https_key", quote(s.azure.PutSecret(example.KeyVaultID, "git", w.Secrets[secretKey]))))}
		},
	},
}
