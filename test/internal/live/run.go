package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/gruntwork-io/terratest/modules/testing"
	tfjson "github.com/hashicorp/terraform-json"

	"terraform-azurerm-kubernetes-cluster-extension/test/internal/workspace"
)

const (
	// CleanupTime is kept free before the deadline for deleting the cluster.
	CleanupTime = 25 * time.Minute
	// Lifetime is how long the sweep leaves a group alone, and so the longest a run may take.
	Lifetime = 3 * time.Hour

	defaultLocation              = "swedencentral"
	clusterProvider, clusterType = "Microsoft.ContainerService", "managedClusters"
)

// Setup is what a live test runs with.
type Setup struct {
	T        testing.TestingT
	Target   Target
	Open     func(dir string) *workspace.Workspace // a folder of a scratch copy of the repository
	Deadline time.Time
}

// variables are those of examples/complete.
type variables struct {
	Name      string            `json:"name"` // of the resource group, the cluster and each vault
	Tags      map[string]string `json:"tags"`
	Location  string            `json:"location"`
	VMSize    string            `json:"vm_size,omitempty"`
	Version   string            `json:"flux_version,omitempty"`
	Resend    string            `json:"flux_resend,omitempty"`
	Settings  map[string]string `json:"flux_settings,omitempty"`
	Protected map[string]string `json:"flux_protected_settings,omitempty"`
}

type run struct {
	Setup
	variables
	arm              client
	complete         *workspace.Workspace
	canary           string // is in every made-up secret
	previous, newest string // versions of Flux
	principal        string // of Flux, as installed
	answers          Answers
	broken           []error // the answers that differ from what the modules rely on
}

type step struct {
	name string
	do   func(*run, context.Context) error
}

// run builds a cluster and takes the steps on it. Whatever happens, it cleans up before
// it returns, and it stops other work CleanupTime before the deadline to do so.
func (s Setup) run(ctx context.Context, steps ...step) (answers Answers, err error) {
	if time.Until(s.Deadline) <= CleanupTime {
		return nil, fmt.Errorf("the deadline leaves no time beside %s for cleaning up: pass go test a longer -timeout, as make e2e-test does", CleanupTime)
	}
	r := &run{Setup: s, canary: strings.ToLower(rand.Text()), answers: Answers{}}
	r.variables = variables{
		Name:     "aksext-live-" + strings.ToLower(rand.Text()[:8]),
		Tags:     map[string]string{OwnerTag: Owner, RunTag: cmp.Or(s.Target.RunID, "local"), ExpiresTag: time.Now().Add(Lifetime).UTC().Format(time.RFC3339)},
		Location: cmp.Or(s.Target.Location, defaultLocation),
		VMSize:   s.Target.VMSize,
	}
	if r.arm, err = newClient(s.Target); err != nil {
		return nil, err
	}

	// Through ARM, because a failed apply can leave resources that the state lacks.
	defer func() {
		cleanup, cancel := context.WithDeadline(context.WithoutCancel(ctx), s.Deadline.Add(-time.Minute))
		defer cancel()
		err = errors.Join(errors.Join(r.broken...), err, r.arm.cleanUp(cleanup, r.Name, r.Location))
	}()

	work, cancel := context.WithDeadline(ctx, s.Deadline.Add(-CleanupTime))
	defer cancel()
	for _, step := range append([]step{{"cluster", (*run).buildCluster}}, steps...) {
		if err := step.do(r, work); err != nil {
			return r.answers, fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return r.answers, nil
}

func (r *run) buildCluster(ctx context.Context) error {
	r.complete = r.Open("examples/complete")
	if err := prepare(ctx, r, r.complete, r.variables); err != nil {
		return err
	}
	return r.terraform(ctx, r.complete, "apply", "-auto-approve", "-target=azurerm_kubernetes_cluster_node_pool.user")
}

func (r *run) groupID() string {
	return "/subscriptions/" + r.Target.SubscriptionID + "/resourcegroups/" + r.Name
}

// inGroup is the ID of a resource in the run's group, such as "Microsoft.KeyVault/vaults/a".
func (r *run) inGroup(resource string) string { return r.groupID() + "/providers/" + resource }

func (r *run) clusterID() string {
	return r.inGroup(clusterProvider + "/" + clusterType + "/" + r.Name)
}

// prepare signs a workspace in, gives it its variables, and initialises it from the pinned providers.
func prepare[T any](ctx context.Context, r *run, w *workspace.Workspace, values T) error {
	w.AddEnv(r.Target.TerraformEnv)
	if err := workspace.SetVariables(w, values); err != nil {
		return err
	}
	return r.terraform(ctx, w, "init", "-plugin-dir="+w.Terraform.Mirror)
}

func output[T any](r *run, w *workspace.Workspace, name string) (value T, err error) {
	text, err := terraform.OutputJsonE(r.T, w.Options(), name)
	if err != nil {
		return value, err
	}
	return value, json.Unmarshal([]byte(text), &value)
}

func (r *run) plansNothing(ctx context.Context, w *workspace.Workspace) error {
	if err := r.terraform(ctx, w, "plan", "-detailed-exitcode"); err != nil {
		return fmt.Errorf("the plan is not empty: %w", err)
	}
	return nil
}

// plan saves a plan as live.tfplan, and returns it.
func (r *run) plan(ctx context.Context, w *workspace.Workspace) (tfjson.Plan, error) {
	if err := r.terraform(ctx, w, "plan", "-out=live.tfplan"); err != nil {
		return tfjson.Plan{}, err
	}
	return w.ShowPlan(r.T, "live.tfplan")
}

// deploymentsIn gives the values of the deployments that a plan would run.
func deploymentsIn(plan tfjson.Plan) (planned []map[string]any) {
	for _, change := range plan.ResourceChanges {
		if after, ok := change.Change.After.(map[string]any); ok && change.Type == "azurerm_subscription_template_deployment" && change.Change.Actions.Create() {
			planned = append(planned, after)
		}
	}
	return planned
}

// until reads a state until it is the wanted one, and gives up after 120 polls.
func (r *run) until(ctx context.Context, read func() (string, error), wanted string) error {
	for tries := 120; ; tries-- {
		state, err := read()
		if err != nil || state == wanted {
			return err
		}
		if tries == 0 || ctx.Err() != nil {
			return fmt.Errorf("the state is still %s, and not %s", state, wanted)
		}
		time.Sleep(r.Target.Poll)
	}
}

// terraform runs a command whose output people read, which must not hold the canary.
func (r *run) terraform(ctx context.Context, w *workspace.Workspace, command string, args ...string) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	var printed string
	args = append([]string{command, "-no-color"}, args...)
	if command == "apply" || command == "destroy" {
		printed, err = w.RunInterruptibly(ctx, args...)
	} else {
		printed, err = terraform.RunTerraformCommandE(r.T, w.Options(), args...)
	}
	switch {
	case strings.Contains(fmt.Sprint(printed, err), r.canary):
		return fmt.Errorf("terraform %s printed a protected key or value", command)
	case err != nil && command == "plan":
		return fmt.Errorf("%w\n%s", err, printed)
	}
	return err
}
