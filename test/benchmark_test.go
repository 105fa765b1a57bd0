//go:build linux

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

// Each shape installs Flux on every cluster of local.clusters.
const (
	bareShape = `resource "azurerm_kubernetes_cluster_extension" "this" {
  for_each       = local.clusters
  cluster_id     = each.value.cluster_id
  name           = "flux"
  extension_type = "microsoft.flux"
}`
	rootShape = `module "flux" {
  source         = "../"
  for_each       = local.clusters
  cluster_id     = each.value.cluster_id
  name           = "flux"
  extension_type = "microsoft.flux"
}`
	// floorShape calls a module that has nothing but the resource and 35 outputs.
	floorShape = `module "flux" {
  source     = "./floor"
  for_each   = local.clusters
  cluster_id = each.value.cluster_id
}`
	multiClusterShape = `module "flux" {
  source         = "../modules/multi-cluster"
  clusters       = local.clusters
  name           = "flux"
  extension_type = "microsoft.flux"
}`
)

// These two put a Flux configuration on every cluster.
const (
	bareConfigurationShape = `resource "azurerm_kubernetes_flux_configuration" "this" {
  for_each   = local.clusters
  cluster_id = each.value.cluster_id
  name       = "apps"
  namespace  = "apps"
  git_repository {
    url             = "https://example.com/apps"
    reference_type  = "branch"
    reference_value = "main"
  }
  kustomizations { name = "all" }
}`
	configurationShape = `module "apps" {
  source         = "../modules/flux-configuration"
  for_each       = local.clusters
  cluster_id     = each.value.cluster_id
  name           = "apps"
  location       = "westeurope"
  git            = { url = "https://example.com/apps" }
  kustomizations = { all = {} }
}`
)

// asUsersRunIt initialises with checksums and drops the tests' tuning of the Go runtime.
func asUsersRunIt(b *testing.B, config string) *stack {
	b.Helper()
	s := open(b, "caller")
	s.connect(fakearm.Options{})
	for name := range tuning {
		delete(s.Env, name)
	}
	s.write("main.tf", config)
	floor := "variable \"cluster_id\" {}\n" + strings.NewReplacer("for_each       = local.clusters", "", "each.value.", "var.").Replace(bareShape)
	for i := range 35 {
		floor += fmt.Sprintf("\noutput \"o%d\" { value = azurerm_kubernetes_cluster_extension.this.name }", i)
	}
	require.NoError(b, os.Mkdir(filepath.Join(s.Dir, "floor"), 0o755))
	s.write("floor/main.tf", floor)
	s.mustRun(b, "init", "-plugin-dir="+s.Terraform.Mirror)
	return s
}

// mustRun returns the command's time and the peak memory of its largest process, in MiB.
// Terratest does not expose the process, which that needs.
func (s *stack) mustRun(b *testing.B, arguments ...string) (seconds, memory float64) {
	b.Helper()
	command := s.Command(b.Context(), s.Terraform.Binary, arguments...)
	var stderr strings.Builder
	command.Stderr = &stderr
	start := time.Now()
	require.NoError(b, command.Run(), &stderr)
	usage, ok := command.ProcessState.SysUsage().(*syscall.Rusage)
	require.True(b, ok)
	return time.Since(start).Seconds(), float64(usage.Maxrss) / 1024
}

// race plans the two stacks in turn, so that both meet the same noise, and reports medians.
func race(b *testing.B, base, subject *stack, flags ...string) {
	b.Helper()
	samples := map[string][]float64{}
	for b.Loop() {
		baseSeconds, baseMemory := base.mustRun(b, append([]string{"plan"}, flags...)...)
		seconds, memory := subject.mustRun(b, append([]string{"plan"}, flags...)...)
		for unit, value := range map[string]float64{"base-s": baseSeconds, "base-MiB": baseMemory, "s": seconds, "MiB": memory, "ratio": seconds / baseSeconds} {
			samples[unit] = append(samples[unit], value)
		}
	}
	for unit, values := range samples {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkPlanAgainstTheBareResource(b *testing.B) {
	for _, c := range []struct {
		name, bare, shape string
		clusters          int
	}{
		{"root", bareShape, rootShape, 1}, {"root", bareShape, rootShape, 10}, {"root", bareShape, rootShape, 100},
		{"floor", bareShape, floorShape, 100},
		{"flux-configuration", bareConfigurationShape, configurationShape, 100},
		// The largest comes last: Linux counts this process's peak memory into that of each later child.
		{"multi-cluster", bareShape, multiClusterShape, 1}, {"multi-cluster", bareShape, multiClusterShape, 100}, {"multi-cluster", bareShape, multiClusterShape, 1000},
	} {
		b.Run(fmt.Sprintf("%s/%d", c.name, c.clusters), func(b *testing.B) {
			clusters := fmt.Sprintf("\nlocals {\n  clusters = { for i in range(%d) : \"c${i}\" => { cluster_id = %q } }\n}\n", c.clusters, fakearm.ClusterID("c${i}"))
			bare, module := asUsersRunIt(b, c.bare+clusters), asUsersRunIt(b, c.shape+clusters)
			b.Run("first", func(b *testing.B) { race(b, bare, module) })
			b.Run("no-change", func(b *testing.B) {
				bare.mustRun(b, "apply", "-auto-approve")
				module.mustRun(b, "apply", "-auto-approve")
				race(b, bare, module, "-detailed-exitcode")
			})
			if c.clusters < 1000 {
				return
			}
			b.Run("destroy", func(b *testing.B) { race(b, bare, module, "-destroy") })
			// The bare resource can only reinstall the ring. The first upgrade also adds a record for every cluster.
			for _, upgrade := range []struct{ name, pin string }{{"first-ring-upgrade", "1.1.0"}, {"later-ring-upgrade", "1.2.0"}} {
				b.Run(upgrade.name, func(b *testing.B) {
					bare.write("pin_override.tf", fmt.Sprintf(`resource "azurerm_kubernetes_cluster_extension" "this" { version = endswith(each.key, "0") ? %q : null }`, upgrade.pin))
					module.write("pin_override.tf", fmt.Sprintf(`module "flux" {
  rings    = { canary = { extension_version = %q } }
  release  = { release_train = "Stable" }
  clusters = { for key, cluster in local.clusters : key => merge(cluster, { ring = endswith(key, "0") ? "canary" : null }) }
}`, upgrade.pin))
					race(b, bare, module)
					module.mustRun(b, "apply", "-auto-approve", "-parallelism=100")
					require.Equal(b, upgrade.pin, module.azure.Extension(fluxOn("c990")).Properties.Version)
				})
			}
		})
	}
}

func BenchmarkPlanOfASecretForEachOf600ClustersAgainstNone(b *testing.B) {
	fleet := func(secrets string) *stack {
		return asUsersRunIt(b, fmt.Sprintf(`module "app" {
  source                     = "../modules/multi-cluster"
  name                       = "app"
  extension_type             = "contoso.app"
  clusters                   = { for i in range(600) : "c${i}" => { cluster_id = %q } }
  cluster_protected_settings = %s
}`, fakearm.ClusterID("c${i}"), secrets))
	}
	race(b, fleet("{}"), fleet(`{ for i in range(600) : "c${i}" => { token = "secret-${i}" } }`))
}

func BenchmarkPlanOfAwkwardSettingsAgainst50Keys(b *testing.B) {
	const known = "dapr_sidecar_injector.extraEnvVars.VARIABLE_"
	withSettings := func(b *testing.B, settings map[string]string) *stack {
		return asUsersRunIt(b, fmt.Sprintf(`module "dapr" {
  source                 = "../"
  name                   = "dapr"
  cluster_id             = %q
  extension_type         = "Microsoft.Dapr"
  configuration_settings = %s
  checks                 = { level = "warn" }
}`, fakearm.ClusterID("aks"), jsonText(b, settings)))
	}
	for name, settings := range map[string]map[string]string{
		"500-clean":     numberedSettings(known, 500),
		"500-flagged":   numberedSettings("component.nested.setting", 500),
		"4000-segments": keyOfSegments(4000),
		"chain-of-200":  chainOfKeys(200),
	} {
		b.Run(name, func(b *testing.B) { race(b, withSettings(b, numberedSettings(known, 50)), withSettings(b, settings)) })
	}
}

func BenchmarkPlanOfOneMoreNamespaceAmong900Against300(b *testing.B) {
	among := func(count int) *stack {
		call := func(count int) string {
			text := "module \"backup\" {\n"
			for name, value := range backupOf("aks", noSharedRoles.with(args{"contents": fmt.Sprintf(`{ included_namespaces = [for i in range(%d) : "team-${i}"] }`, count)})) {
				text += name + " = " + value + "\n"
			}
			return text + "}\n"
		}
		s := asUsersRunIt(b, call(count))
		s.mustRun(b, "apply", "-auto-approve")
		s.write("main.tf", call(count+1))
		return s
	}
	race(b, among(300), among(900))
}
