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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: ./.github/actions/tools
        with:
          cache: ${{ matrix.target }}
      - run: make "$TARGET"
        env:
          TARGET: ${{ matrix.target }}

  published-charts:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: ./.github/actions/tools
        with:
          cache: charts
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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: ./.github/actions/tools
        with:
          cache: test-all
      - if: matrix.binary == 'terraform'
        uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_version: latest
          terraform_wrapper: false
      - if: matrix.binary == 'tofu'
        uses: opentofu/setup-opentofu@9d84900f3238fab8cd84ce47d658d25dd008be2f # v1.0.8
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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false
      # No cache, which another job could have written: this one can sign in to Azure.
      - uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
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
