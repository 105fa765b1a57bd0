EXAMPLE ?= minimal
PART    ?= 1/1
export EXAMPLE PART

# Not "include tools.env": that would override a pin set in the environment.
pin = $(shell sed -n 's/^$(1)=//p' tools.env)

# Expands to the path of a pinned program, installing it first if need be.
tool = "$$(go run ./test/cmd/tool $(1))"

GATE       = go test ./test -short -count=1
DOCUMENTED = . $(filter-out modules/internal,$(wildcard modules/*))
MATRIX     = matrix-terraform matrix-terraform-lowest matrix-opentofu matrix-azurerm-lowest matrix-azurerm-5

.PHONY: help demo test test-all test-part test-terragrunt test-charts test-rehearsals test-failures table table-engine test-states model matrix $(MATRIX) matrix-azurerm lint docs-check pre-commit pr-check e2e-test e2e-backup sweep bench
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' Makefile

demo: ## Install, upgrade and destroy an example against a local stand-in for Azure (EXAMPLE=name)
	@go run ./test/cmd/demo "$$EXAMPLE"

test: ## Run the offline gate
	$(GATE)

test-all: ## Run the gate and every other offline test
	LIVE_AZURE= go test ./test -count=1 -timeout 80m

test-part: ## Run one part of test-all (PART=1/4)
	tests=$$(go test ./test -list '^Test' | awk -v part="$$PART" 'BEGIN { split(part, of, "/") } /^Test/ && NR % of[2] == of[1] % of[2]' | paste -sd '|') && test -n "$$tests" && \
	LIVE_AZURE= go test ./test -count=1 -timeout 80m -run "^($$tests)$$"

test-terragrunt: ## Run the Terragrunt block of docs/pipelines.md
	go test ./test -run Terragrunt -count=1 -terragrunt

test-charts: ## Render the modules' settings with the charts argo-cd and dapr in a folder (CHARTS=folder)
	@test -d "$$CHARTS/argo-cd" -a -d "$$CHARTS/dapr" || { echo "Set CHARTS to a folder that holds the unpacked charts argo-cd and dapr." >&2; exit 1; }
	go test ./test -run 'InItsChart|ArgoCD|StateFormat.*(Render|Reachable)|AClusterJoins' -count=1 -timeout 30m -charts "$$(cd "$$CHARTS" && pwd)"

test-rehearsals: ## Rehearse the live tests' own failures against the stand-in
	go test ./test -run '^TestALiveTest' -count=1 -timeout 60m -rehearsals

test-failures: ## Run the tests of failed upgrades and syncs, which azurerm handles differently from 4.75
	go test ./test -run '^TestRepair|Failed(Upgrade|Sync)|WhoseFailure|Denied|AskedAbout|EveryEditAgainst' -count=1 -timeout 30m

table: ## Run every edit against every fault, of which test-all runs a sample
	go test ./test -run '^TestEveryEditAgainstEveryFault$$' -count=1 -timeout 170m -table.sample=0

table-engine: ## Run the table's rows that deploy, through Microsoft's deployment engine
	go test ./test -run '^TestEveryEditAgainstEveryFault$$' -count=1 -timeout 340m -table.sample=0 -engine

test-states: ## Open the state of every release, of which test-all opens the oldest and the newest
	go test ./test -run 'StateOpensWhole|LeavesARelease' -count=1 -timeout 60m -state.all

model: ## Run 20 random histories of each guard, from a new seed or SEED=number, and shrink one that fails
	seed=$${SEED:-$$(date +%s)} && echo "To repeat this run: make model SEED=$$seed" && \
	go test ./test -run '^TestNoHistory' -count=1 -timeout 80m -rapid.checks=20 -rapid.shrinktime=20m -rapid.seed="$$seed"

matrix: $(MATRIX) ## Run the gate on each supported binary and provider, one axis at a time

matrix-terraform:
	$(GATE)
matrix-terraform-lowest:
	PIN_TERRAFORM=$(call pin,PIN_TERRAFORM_LOWEST) $(GATE)
matrix-opentofu:
	PIN_TERRAFORM=$(call pin,PIN_OPENTOFU) $(GATE)
matrix-azurerm-lowest:
	PIN_AZURERM=$(call pin,PIN_AZURERM_LOWEST) $(MAKE) matrix-azurerm
# An older azurerm waits ten seconds in each delete.
matrix-azurerm:
	$(GATE) -timeout 30m
matrix-azurerm-5:
	ARM_FIVEPOINTZERO_BETA=true $(GATE)

lint: ## Lint the Go, the HCL and the workflows
	go vet ./...
	go mod tidy -diff
	$(call tool,PIN_GOLANGCI_LINT) run
	$(call tool,PIN_TERRAFORM) fmt -check -recursive
	$(call tool,PIN_TFLINT) --recursive --config "$(CURDIR)/.tflint.hcl"
	$(call tool,PIN_ACTIONLINT)

docs-check:
	go run ./test/cmd/sharedvars -check
	docs=$(call tool,PIN_TERRAFORM_DOCS) && for dir in $(DOCUMENTED); do "$$docs" --config .terraform-docs.yml --output-check $$dir || exit; done

pre-commit: ## Format, tidy, and regenerate shared variables and docs
	go mod tidy
	$(call tool,PIN_GOLANGCI_LINT) fmt
	$(call tool,PIN_TERRAFORM) fmt -recursive
	go run ./test/cmd/sharedvars
	docs=$(call tool,PIN_TERRAFORM_DOCS) && for dir in $(DOCUMENTED); do "$$docs" --config .terraform-docs.yml $$dir || exit; done

pr-check: lint docs-check test ## Lint, check that generated files are current, and run the gate

e2e-test: opted-in ## Run the live test, which creates an AKS cluster (needs LIVE_AZURE=1)
	go test ./test -run '^TestAzureAgreesWithTheOutputs$$' -count=1 -timeout 170m -v

e2e-backup: opted-in ## Run the live test of Backup, which also assigns roles (needs LIVE_AZURE=1)
	LIVE_BACKUP=1 go test ./test -run '^TestAzureProtectsACluster$$' -count=1 -timeout 100m -v

sweep: opted-in ## Delete the live test's leftover resource groups (needs LIVE_AZURE=1)
	go test ./test -run '^TestAzureIsSweptOfExpiredGroups$$' -count=1 -timeout 1h -v

.PHONY: opted-in
opted-in:
	@test "$$LIVE_AZURE" = 1 || { echo "This creates or deletes resources in Azure. Set LIVE_AZURE=1 to go ahead: see docs/live-tests.md." >&2; exit 1; }

bench: ## Measure plan time and peak memory against the bare resource
	go test ./test -run '^$$' -bench . -benchtime 3x -timeout 1h
