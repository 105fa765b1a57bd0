package test

import (
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/fakearm"
)

var (
	noDeployments = fakearm.Options{Permits: func(r fakearm.Request) bool { return !strings.Contains(r.Path, "/deployments/") }}
	onThePool     = args{"depends_on": "[terraform_data.pool]"}
)

func (s *stack) growPool(nodes int) {
	s.write("pool.tf", fmt.Sprintf(`resource "terraform_data" "pool" { input = %d }`, nodes))
}

func forbids(method, path string) fakearm.Fault {
	return fakearm.Fault{Method: method, Path: path, Status: http.StatusForbidden}
}

var helmFails = fakearm.Fault{Method: http.MethodPatch, Path: "/extensions/", Failure: "Helm upgrade failed"}

func setting(value string) args {
	return args{"extension_type": `"contoso.app"`, "configuration_settings": "{ a = " + value + " }"}
}

// passes moves every time in the state back.
func (s *stack) passes(duration time.Duration) {
	s.t.Helper()
	s.write("terraform.tfstate", timeInARecord.ReplaceAllStringFunc(s.read("terraform.tfstate"), func(text string) string {
		then, err := time.Parse(time.RFC3339, text)
		require.NoError(s.t, err)
		return then.Add(-duration).Format(time.RFC3339)
	}))
}

func (s *stack) setElsewhere(ids ...string) {
	for _, id := range ids {
		s.azure.Edit(id, func(p *fakearm.Properties) { p.Protected = map[string]string{"foreign": secretValue} })
	}
}

const switchStep = "set deployments_enabled = false"

var switchedOff = args{"deployments_enabled": "false"}

var printedCommand = regexp.MustCompile(`az (k8s-extension update .*? --auto-upgrade-minor-version \w+|rest .*?}}')`)

// updatesByHand does to the stand-in what each printed "az k8s-extension update" asks.
func (s *stack) updatesByHand(message string) {
	s.t.Helper()
	for _, words := range s.runsAz(message) {
		flags := map[string]string{}
		for i := 2; i < len(words); i += 2 {
			flags[words[i]] = words[i+1]
		}
		cluster := "/subscriptions/" + flags["--subscription"] + "/resourceGroups/" + flags["--resource-group"] +
			"/providers/Microsoft.ContainerService/" + flags["--cluster-type"] + "/" + flags["--cluster-name"]
		s.azure.Edit(fakearm.ExtensionID(cluster, flags["--name"]), func(p *fakearm.Properties) {
			pinInAzure(flags["--version"])(p)
			if p.AutoUpgrade = flags["--auto-upgrade-minor-version"] == "true"; p.AutoUpgrade {
				p.Train, p.CurrentVersion = flags["--release-train"], fakearm.LatestVersion
			}
		})
	}
}

const (
	cannotRead  = "in a 'Failed' provisioning state"
	writeFailed = "reached terminal provisioning state 'Failed'" // all that Microsoft's engine says of a write that failed
	resendStep  = "give upgrade.resend a new text"
	lacksSecret = "Azure holds protected settings that the call lacks"
)

var failedUpgrades = []fakearm.FailedUpgrade{fakearm.MovesThePin, fakearm.MovesNeither, fakearm.MovesBoth}

func resend(text string) args { return args{"upgrade": "{ resend = " + quote(text) + " }"} }

// failsInHelm runs an apply in which Helm fails for both of bothIDs.
func (s *stack) failsInHelm(method string) {
	s.t.Helper()
	fault := fakearm.Fault{Method: method, Path: "/extensions/", Failure: helmFails.Failure}
	s.azure.Inject(fault, fault)
	assert.Regexp(s.t, fault.Failure+"|"+writeFailed, s.fails("apply", "-auto-approve"))
}

// createsFirst is a resource of the caller's whose create_before_destroy spreads to all that it depends on.
func createsFirst(modules ...string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"first\" {\n  depends_on = [module.%s]\n  lifecycle { create_before_destroy = true }\n}\n", strings.Join(modules, ", module."))
}

// deployments lists the deployments in the state.
func (s *stack) deployments() []string {
	s.t.Helper()
	found := regexp.MustCompile(`(?m)^.*\.azurerm_subscription_template_deployment\..*$`).FindAllString(terraform.RunTerraformCommand(s.t, s.Options(), "state", "list"), -1)
	require.NotEmpty(s.t, found)
	return found
}

// actionOf names the right that a request needs, for the types that an upgrade touches.
func actionOf(r fakearm.Request) string {
	id := strings.ToLower(r.Path)
	verb := map[string]string{http.MethodGet: "read", http.MethodPut: "write", http.MethodPatch: "write", http.MethodDelete: "delete", http.MethodPost: path.Base(r.Path) + "/action"}[r.Method]
	for _, kind := range [][2]string{
		{`/extensions/[^/]+/operations/`, "Microsoft.KubernetesConfiguration/extensions/operations/"},
		{`/extensions/`, "Microsoft.KubernetesConfiguration/extensions/"},
		{`/fluxconfigurations/`, "Microsoft.KubernetesConfiguration/fluxConfigurations/"},
		{`/deployments/[^/]+/operations/`, "Microsoft.Resources/deployments/operationstatuses/"},
		{`/deployments/`, "Microsoft.Resources/deployments/"},
		{`/operationresults/`, "Microsoft.Resources/subscriptions/operationresults/"},
		{`/providers$`, "Microsoft.Resources/subscriptions/providers/"},
		{`/resourcegroups/[^/]+$`, "Microsoft.Resources/subscriptions/resourceGroups/"},
	} {
		if regexp.MustCompile(kind[0]).MatchString(id) {
			return kind[1] + verb
		}
	}
	return r.Method + " " + r.Path
}

var (
	putWipes      = fakearm.Options{PutDropsOmitted: true}
	timeInARecord = regexp.MustCompile(`20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ`)
)

// runsAz has a shell run each az command of a message, and gives the arguments that az would get.
func (s *stack) runsAz(message string) (commands [][]string) {
	s.t.Helper()
	for _, command := range printedCommand.FindAllString(message, -1) {
		printed, err := s.Command(s.t.Context(), "sh", "-euc", `az() { printf '%s\n' "$@"; }; `+command).CombinedOutput()
		require.NoError(s.t, err, string(printed))
		commands = append(commands, strings.Split(strings.TrimSpace(string(printed)), "\n"))
	}
	require.NotEmpty(s.t, commands, message)
	return commands
}
