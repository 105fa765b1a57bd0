name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: live-test
  cancel-in-progress: false

jobs:
  histories:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        target: [model, table, table-engine, test-states, test-terragrunt, test-rehearsals]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: make "$TARGET"
        env:
          TARGET: ${{ matrix.target }}

  published-charts:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: |
          helm=$(go run ./test/cmd/tool PIN_HELM)
          "$helm" pull argo-cd --repo https://argoproj.github.io/argo-helm --untar --untardir "$RUNNER_TEMP/charts"
          "$helm" pull dapr --repo https://dapr.github.io/helm-charts --untar --untardir "$RUNNER_TEMP/charts"
          make test-charts CHARTS="$RUNNER_TEMP/charts"

  # conda-forge lags both engines, and the guard rests on how an engine plans.
  latest-engine:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        binary: [terraform, tofu]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - if: matrix.binary == 'terraform'
        uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: latest
          terraform_wrapper: false
      - if: matrix.binary == 'tofu'
        uses: opentofu/setup-opentofu@v1
        with:
          tofu_version: latest
          tofu_wrapper: false
      - run: make test-all
        env:
          TERRAFORM_BINARY: ${{ matrix.binary }}

  not-live:
    if: vars.AZURE_CLIENT_ID == ''
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: echo "**The live job did not run**, because no Azure is configured. See docs/live-tests.md." >> "$GITHUB_STEP_SUMMARY"

  live:
    if: vars.AZURE_CLIENT_ID != ''
    runs-on: ubuntu-latest
    timeout-minutes: 350
    environment: azure
    permissions:
      contents: read
      id-token: write
    env:
      LIVE_AZURE: "1"
      LIVE_LOCATION: ${{ vars.AZURE_LOCATION }}
      LIVE_VM_SIZE: ${{ vars.AZURE_VM_SIZE }}
      ARM_USE_OIDC: "true"
      ARM_CLIENT_ID: ${{ vars.AZURE_CLIENT_ID }}
      ARM_TENANT_ID: ${{ vars.AZURE_TENANT_ID }}
      ARM_SUBSCRIPTION_ID: ${{ vars.AZURE_SUBSCRIPTION_ID }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # The two end well before the job does, so that the sweep has time.
      - run: make e2e-test
        timeout-minutes: 180
        env:
          LIVE_GIT_TOKEN: ${{ github.token }}
          LIVE_APP_REPOSITORY: ${{ vars.LIVE_APP_REPOSITORY }}
          LIVE_APP_ID: ${{ vars.LIVE_APP_ID }}
          LIVE_APP_INSTALLATION_ID: ${{ vars.LIVE_APP_INSTALLATION_ID }}
          LIVE_APP_PRIVATE_KEY: ${{ secrets.LIVE_APP_PRIVATE_KEY }}
      - run: make e2e-backup
        if: ${{ !cancelled() && vars.AZURE_LIVE_BACKUP == 'true' }}
        timeout-minutes: 110
      - run: make sweep
        if: always()
